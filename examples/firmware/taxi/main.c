// The taxi's board, which does what Town.world does. A drive ends later, and the agent sleeps meanwhile.
#include <string.h>

#include "board.h"
#include "taxi.h"

static int fares;
static bool is_on_road2, is_driving;
static conatus_ticket drive;

static void show(const char *action, conatus_text argument) {
  put(action);
  put("(");
  put_bytes(argument.bytes, argument.length);
  put(")\n");
}

bool taxi_action_load(void) {
  put("load\n");
  return true;
}

bool taxi_action_unload(void) {
  fares++;
  put("unload\n");
  return true;
}

bool taxi_action_enter(conatus_term road) {
  conatus_text name = taxi_term_name(road);
  is_on_road2 = name.length == 5 && !memcmp(name.bytes, "road2", 5);
  show("enter", name);
  return true;
}

conatus_progress taxi_action_drive_to(conatus_term place, conatus_ticket ticket) {
  show("drive_to", taxi_term_name(place));
  drive = ticket;
  is_driving = true;
  return CONATUS_LATER;
}

void taxi_cancel(conatus_ticket ticket) { is_driving &= ticket != drive; }

int main(void) {
  for (;;) {
    taxi_set(TAXI_FLAG_RUSH_HOUR, fares > 0);
    taxi_set(TAXI_FLAG_BUSY, is_on_road2);
    conatus_wake wake = taxi_step();
    if (wake == CONATUS_NOW) continue;
    if (wake != CONATUS_ON_INPUT) return 1;
    if (!is_driving) break;
    is_driving = is_on_road2 = false;
    taxi_finish(drive, true);
  }
  return taxi_overflows(CONATUS_EVENTS) || taxi_overflows(CONATUS_INTENTIONS) || taxi_overflows(CONATUS_GOAL_DEPTH);
}
