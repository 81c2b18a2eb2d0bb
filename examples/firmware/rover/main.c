// The rover's board, which does what Field.world does.
#include "board.h"
#include "rover.h"

static int32_t site;
static bool is_stormy;

static bool done(const char *action) {
  put(action);
  put("\n");
  return true;
}

static bool done_with(const char *action, conatus_term argument) {
  int32_t number;
  if (!rover_term_integer(argument, &number)) return false;
  put(action);
  put("(");
  put_number(number);
  return done(")");
}

bool rover_action_drive(conatus_term to) { return rover_term_integer(to, &site) && done_with("drive", to); }
bool rover_action_deploy(void) { return done("deploy"); }
bool rover_action_drill(conatus_term depth) { return done_with("drill", depth); }
bool rover_action_photograph(conatus_term of) { return done_with("photograph", of); }
bool rover_action_transmit(conatus_term of) { return done_with("transmit", of); }

bool rover_action_aim(void) {
  is_stormy = site == 3;
  return done("aim");
}

bool rover_action_shelter(void) {
  is_stormy = false;
  return done("shelter");
}

bool rover_sensor_storm(void) { return is_stormy; }

bool rover_sensor_hardness(conatus_value readings[1]) {
  static const uint8_t hardness[] = {0, 3, 9, 5};
  readings[0] = conatus_integer(hardness[site]);
  return site > 0;
}

int main(void) {
  conatus_wake wake;
  do rover_poll();
  while ((wake = rover_step()) == CONATUS_NOW);
  return wake != CONATUS_ON_INPUT || rover_overflows(CONATUS_EVENTS) || rover_overflows(CONATUS_INTENTIONS) ||
         rover_overflows(CONATUS_GOAL_DEPTH);
}
