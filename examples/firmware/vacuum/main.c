// The vacuum robot in C, with polled sensors. This stands in for the hardware, and does what Room.world does.
#include "board.h"
#include "vacuum.h"

static int cell, loads, charge = 10;
static unsigned dirt = 1 << 1 | 1 << 2 | 1 << 4;

static bool done(const char *action) {
  put(action);
  put("\n");
  return true;
}

bool vacuum_action_forward(void) {
  cell = (cell + 1) % 5;
  charge--;
  return done("forward");
}

bool vacuum_action_suck(void) {
  if (loads == 2) return false;
  dirt &= ~(1u << cell);
  loads++;
  charge--;
  return done("suck");
}

bool vacuum_action_charge(void) {
  charge = 10;
  return done("charge");
}

bool vacuum_action_empty_bag(void) {
  loads = 0;
  return done("empty_bag");
}

bool vacuum_action_beep(void) { return done("beep"); }

bool vacuum_sensor_docked(void) { return cell == 0; }
bool vacuum_sensor_dirty(void) { return dirt >> cell & 1; }
bool vacuum_sensor_spotless(void) { return dirt == 0; }
bool vacuum_sensor_battery_low(void) { return charge < 4; }

static void overflowed(conatus_overflow what) {
  put_number(what);
  put(" overflowed\n");
}

int main(void) {
  static const conatus_hooks hooks = {.overflowed = overflowed};
  vacuum_hook(&hooks);
  conatus_wake wake;
  do vacuum_poll();
  while ((wake = vacuum_step()) == CONATUS_NOW);
  // A real robot would sleep here until a sensor changes.
  return wake != CONATUS_ON_INPUT;
}
