"""A library with one trolley, as an environment in Python. Run it with `python library.py`."""

import asyncio
import time
from pathlib import Path

import conatus

SHELVES = {"Ethics": 4, "Leviathan": 9}


class Library(conatus.Environment):
    def start(self, agents: list[str]) -> None:
        self.place: int | str = "desk"
        self.perceive(*(conatus.Literal("wanted", title) for title in ["Ethics", "Utopia", "Leviathan"]))

    @conatus.function("catalogue.shelf")
    def look_up(self, title: str) -> int:
        time.sleep(0.1)  # A plain function gets a thread, so it may block.
        if title not in SHELVES:
            raise conatus.Failure("it is not in the catalogue")
        return SHELVES[title]

    @conatus.action
    async def drive(self, place: int | str) -> None:
        await asyncio.sleep(0.05)
        self.place = place

    @conatus.action(inline=True)
    def take(self, title: str) -> bool:
        if SHELVES[title] != self.place:
            return False
        self.perceive(remove=[conatus.Literal("wanted", title)])
        return True


if __name__ == "__main__":
    with conatus.System(Path(__file__).with_name("librarian.asl"), Library()) as system:
        system.run()
        print("Still wanted:", [answer["Title"] for answer in system.query("librarian", "wanted(Title)")])
