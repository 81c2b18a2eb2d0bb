"""Builds the firmware examples, runs them in QEMU, and compares them with the desktop.

    boards.py CONATUS FOLDER [CHECK...]
"""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "examples/firmware"
CONATUS, OUT = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
# The target, the processor and QEMU's machine.
Board = tuple[str, str, str]
M3: Board = ("thumbv7m-none-eabi", "cortex-m3", "mps2-an385")
M0: Board = ("thumbv6m-none-eabi", "cortex-m0", "microbit")
ALLOCATORS = re.compile(r"malloc|calloc|realloc|sbrk|rust_alloc|\bfree\b")


def run(*command: str | Path, status: int = 0) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert done.returncode == status, f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}"
    return done.stdout


def emulate(elf: Path, board: Board) -> list[str]:
    symbols = run("arm-none-eabi-nm", elf)
    assert not ALLOCATORS.search(symbols), f"{elf} has an allocator"
    assert "optional6absent" not in symbols or "station" in elf.name, f"{elf} changes state that it lacks"
    flags = "-display none -monitor none -serial none -nic none -chardev stdio,id=out -semihosting-config enable=on,chardev=out"
    return run("timeout", "60", "qemu-system-arm", "-M", board[2], *flags.split(), "-kernel", elf).splitlines()


def in_c(agent: Path, board: Board, *flags: str | Path) -> tuple[list[str], int, int]:
    """Run an agent with the main.c beside it. Return its lines, its flash, and its RAM with the native stack."""
    out = OUT / f"{agent.stem}-{board[1]}-{len(flags)}"
    summary = run(CONATUS, "build", agent, "--out", out, "--target", board[0], *flags)
    elf, shared = out / f"{agent.stem}.elf", EXAMPLES / "board"
    options = f"-mcpu={board[1]} -mthumb -Os -Wall -Wextra -Werror -ffunction-sections -fdata-sections -nostartfiles"
    sources = [shared / "start.c", agent.with_name("main.c"), out / f"lib{agent.stem}.a"]
    linking = ["--specs=nano.specs", "-Wl,--gc-sections,-z,noexecstack", f"-L{shared}", "-Tlink.ld"]
    run("arm-none-eabi-gcc", *options.split(), f"-I{shared}", f"-I{out}", *linking, *sources, "-o", elf)
    *lines, stack = emulate(elf, board)
    size = next(int(line.split()[1], 16) for line in run("arm-none-eabi-nm", "-S", elf).splitlines() if "AGENT" in line)
    promised = int(re.findall(r"RAM: +(\d+)", summary)[0])
    assert size <= promised < size + 16, f"{agent.name} takes {size} bytes, and the build said {promised}"
    text, data, bss = map(int, run("arm-none-eabi-size", elf).splitlines()[1].split()[:3])
    print(f"{agent.stem} on {board[1]}: flash {text + data}, static RAM {data + bss}, {stack}", flush=True)
    return lines, text + data, data + bss + int(stack.split()[1])


def on_desktop(agent: Path, world: Path) -> list[str]:
    lines = run(CONATUS, "run", agent, "--world", world, "--clock", "virtual").replace("[world] ", "").splitlines()
    assert len(lines) > 10, lines
    return lines


def check_bounds(agent: Path, world: Path) -> None:
    """No run overflows the proved slots, and some run overflows one fewer of any kind."""
    verify: list[str | Path] = [CONATUS, "verify", agent, "--world", world]
    slots = {name: int(count) for name, count in re.findall(r"(events|intentions|goal-depth) (\d+)", run(*verify, "--bounds"))}
    assert len(slots) == 3 and max(slots.values()) > 1, slots
    for fewer in [None, *(name for name, count in slots.items() if count > 1)]:
        limits = [f"--limit={name}={count - (name == fewer)}" for name, count in slots.items()]
        run(*verify, *limits, "-q", "A[] not overflow", status=1 if fewer else 0)


def example(agent: Path, world: Path, boards: list[Board], *flags: str) -> None:
    check_bounds(agent, world)
    for board in boards:
        assert (lines := in_c(agent, board, "--world", world, *flags)[0]) == on_desktop(agent, world), lines


def vacuum() -> None:
    example(EXAMPLES / "vacuum/vacuum.asl", EXAMPLES / "vacuum/Room.world", [M3, M0])


def vacuum_in_rust() -> None:
    folder = EXAMPLES / "vacuum"
    for board in (M3, M0):
        run("cargo", "build", "--release", "--locked", "--target", board[0], "--manifest-path", folder / "rust/Cargo.toml")
        lines = emulate(OUT / "target" / board[0] / "release/vacuum-robot", board)
        assert lines == on_desktop(folder / "vacuum.asl", folder / "Room.world"), lines


def rover() -> None:
    agent, world = EXAMPLES / "rover/rover.asl", EXAMPLES / "rover/Field.world"
    example(agent, world, [M0])
    # The least stores with which this run ends. The bounds guard against growth.
    lines, flash, ram = in_c(agent, M3, "--limit=memory=352", "--limit=stack=30", "--limit=text-length=1")
    assert lines == on_desktop(agent, world), lines
    assert flash <= 39 * 1024 and ram <= 2600, (flash, ram)


def taxi() -> None:
    example(EXAMPLES / "taxi/taxi.asl", EXAMPLES / "taxi/Town.world", [M3], "--late=drive_to")


def station() -> None:
    folder = Path(__file__).resolve().with_name("station")
    lines = in_c(folder / "station.asl", M3, "--late=hoist", "--sensors=wind/2", "--limit=memory=2048")[0]
    assert lines == (folder / "expected.txt").read_text().splitlines(), lines


def risc_v() -> None:
    """The crate itself builds, as a dependency would."""
    run(CONATUS, "build", EXAMPLES / "rover/rover.asl", "--out", OUT / "risc-v", "--target", "riscv32imac-unknown-none-elf")
    with (OUT / "risc-v/Cargo.toml").open("a") as manifest:
        manifest.write("[workspace]\n")
    run("cargo", "build", "--release", "--target", "riscv32imac-unknown-none-elf", "--manifest-path", OUT / "risc-v/Cargo.toml")


def embedded_bdi() -> None:
    folder, out, host = EXAMPLES / "embedded-bdi", OUT / "embedded-bdi", re.findall(r"host: (\S+)", run("rustc", "-vV"))[0]
    summary = run(CONATUS, "build", folder, "--out", out, "--target", host)
    assert "events=4 intentions=2 goal-depth=3" in summary, summary
    run("c++", f"-I{folder / 'data'}", "-Wl,--gc-sections", out / "kettle.cpp", out / "libkettle.a", "-o", out / "kettle")
    assert (printed := run(out / "kettle")) == (folder / "expected.txt").read_text(), printed


def workloads() -> None:
    print(run(sys.executable, ROOT / "benches/firmware/measure.py", CONATUS, "--only=greenhouse"), end="")


def main() -> None:
    os.environ["CARGO_TARGET_DIR"] = str(OUT / "target")
    checks = [vacuum, rover, taxi, station, vacuum_in_rust, risc_v, embedded_bdi, workloads]
    chosen = [check for check in checks if check.__name__ in sys.argv[3:]] or checks
    for check in chosen:
        print(f"-- {check.__name__}", flush=True)
        check()


if __name__ == "__main__":
    main()
