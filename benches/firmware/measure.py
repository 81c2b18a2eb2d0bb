#!/usr/bin/env python3
"""Measure flash, RAM and instructions of these workloads on a Cortex-M3 in QEMU, and check their actions.

    measure.py target/debug/conatus [--only vacuum] [--levels z,s,3] [--keep FOLDER]

It needs cargo with the target thumbv7m-none-eabi, arm-none-eabi-gcc and qemu-system-arm.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
GCC = (
    "arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -Os -ffunction-sections -fdata-sections --specs=nano.specs "
    "-nostartfiles -Wl,--gc-sections,-z,noexecstack"
)
QEMU = (
    "qemu-system-arm -M mps2-an385 -display none -monitor none -serial none -nic none "
    "-semihosting-config enable=on,target=native -icount shift=10,sleep=off -kernel"
)

# A pushed sensor is set when it changes, as an interrupt or a driver would have it set.
LOOPS = {
    "pushed": """
  for (uint32_t last = 0; !world_done; agent_step()) {
    uint32_t now = world_sensors;
    for (uint32_t changed = now ^ last; changed; changed &= changed - 1) {
      int bit = __builtin_ctz(changed);
      agent_set(flags[bit], now >> bit & 1);
    }
    last = now;
  }""",
    "polled": "for (; !world_done; agent_step()) agent_poll();",
}


class Scenario(NamedTuple):
    sensors: list[str]
    actions: list[str]
    events: int
    intentions: int
    stack: int
    checksum: str
    world_instructions: int


def run(*command: str | Path, level: str = "s") -> str:
    environment = {**os.environ, "CARGO_PROFILE_RELEASE_OPT_LEVEL": level}
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def board(scenario: Scenario, loop: str) -> str:
    lines = ['#include "agent.h"', '#include "world.h"']
    lines += [f"bool agent_action_{name}(void) {{ world_act({n}); return true; }}" for n, name in enumerate(scenario.actions)]
    lines += [f"bool agent_sensor_{name}(void) {{ return world_sensors >> {n} & 1; }}" for n, name in enumerate(scenario.sensors)]
    flags = ", ".join(f"AGENT_FLAG_{name.upper()}" for name in scenario.sensors)
    return "\n".join([*lines, f"static const uint8_t flags[] = {{{flags}}};", f"void agent_main(void) {{{loop}\n}}\n"])


def link(name: str, elf: Path, *inputs: str | Path) -> tuple[int, int]:
    """Link with the harness. Return the bytes of flash and of static RAM."""
    harness = HERE / "harness"
    run(*GCC.split(), f"-I{HERE}", "-T", harness / "link.ld", harness / "start.c", HERE / name / "world.c", *inputs, "-o", elf)
    text, data, bss = map(int, run("arm-none-eabi-size", elf).splitlines()[1].split()[:3])
    return text + data, data + bss


def measure(conatus: str, name: str, sizes: str, level: str, folder: Path) -> None:
    scenario = Scenario(**json.loads((HERE / name / "scenario.json").read_text()))
    slots = {"events": scenario.events, "intentions": scenario.intentions, "goal-depth": scenario.stack}
    flags = [f"--limit={limit}={count}" for limit, count in slots.items()]
    if sizes == "proved":
        flags = [f"--world={HERE / name / 'agent.world'}"]
    out = folder / f"{name}-{sizes}-{level}"
    run(conatus, "build", HERE / name / "agent.asl", "--out", out, "--target=thumbv7m-none-eabi", *flags, level=level)
    empty_flash, empty_ram = link(name, out / "empty.elf", HERE / "harness/empty.c")
    for mode, loop in LOOPS.items():
        source, elf = out / f"{mode}.c", out / f"{mode}.elf"
        source.write_text(board(scenario, loop))
        flash, ram = link(name, elf, source, out / "libagent.a")
        result = dict(re.findall(r"(\w+)=(\w+)", run("timeout", "60", *QEMU.split(), elf)))
        if result["hash"] != scenario.checksum or result["heap"] != "0":
            sys.exit(f"{name}: wanted hash={scenario.checksum} and no heap, got {result}")
        each = (int(result["insns"]) - scenario.world_instructions) / int(result["actions"])
        ram, stack = ram - empty_ram, int(result["stack"])
        print(
            f"{name:10} {sizes:6} opt-level={level} {mode}: flash {flash - empty_flash:5}, "
            f"RAM {ram + stack:4} ({ram} static, {stack} stack), {each:4.0f} instructions an action",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conatus")
    parser.add_argument("--only", default="vacuum,greenhouse")
    parser.add_argument("--sizes", default="given,proved")
    parser.add_argument("--levels", default="s")
    parser.add_argument("--keep", type=Path, help="a folder in which the firmware stays")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        os.environ.setdefault("CARGO_TARGET_DIR", str(folder / "target"))
        for name in options.only.split(","):
            for sizes in options.sizes.split(","):
                for level in options.levels.split(",") if sizes == "given" or (HERE / name / "agent.world").exists() else []:
                    measure(options.conatus, name, sizes, level, folder)


if __name__ == "__main__":
    main()
