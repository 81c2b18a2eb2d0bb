"""A greenhouse as an environment. It needs only the standard library.

conatus run gardener.asl --env-command "python3 greenhouse.py"
"""

import json
import sys
from typing import Any

PROTOCOL = 1
CAN_LITRES = 5


def send(kind: str, **fields: Any) -> None:
    print(json.dumps({"type": kind, **fields}), flush=True)


def literal(name: str, *args: Any) -> dict[str, Any]:
    return {"name": name, "args": list(args)}


class Greenhouse:
    def __init__(self) -> None:
        self.dry = ["basil", "mint", "sage"]
        self.can: float = CAN_LITRES

    def show(self) -> None:
        """Replaces all percepts. Agents get events only for those that differ."""
        beds = [literal("dry", literal(bed)) for bed in self.dry]
        send("percepts", clear=True, add=[literal("can", self.can), *beds])

    def act(self, name: str, args: list[Any]) -> str | None:
        """Carries out an action, or gives the reason why it fails."""
        match name, args:
            case "water", [{"name": bed}, int() | float() as litres] if bed in self.dry:
                if litres > self.can:
                    return f"the can has only {self.can} l"
                self.can -= litres
                self.dry.remove(bed)
            case "refill", []:
                self.can = CAN_LITRES
            case _:
                return "the actions are water(DryBed, Litres) and refill"
        return None


def main() -> None:
    greenhouse = Greenhouse()
    for line in sys.stdin:
        match json.loads(line):
            case {"type": "start"}:
                greenhouse.show()
                send("ready", protocol=PROTOCOL)
            case {"type": "act", "id": number, "action": action}:
                reason = greenhouse.act(action["name"], action["args"])
                greenhouse.show()
                if reason is None:
                    send("succeed", id=number)
                else:
                    send("fail", id=number, reason=reason)


if __name__ == "__main__":
    main()
