#ifndef FUNCTIONS_H_
#define FUNCTIONS_H_

#include <cstdio>
#include <cstdlib>

static int degrees, cups, quiet_cycles;

bool action_fill() {
  degrees = 20;
  return std::puts("fill") >= 0;
}

bool action_heat() {
  degrees += 40;
  return std::puts("heat") >= 0;
}

bool action_pour() {
  cups++;
  return std::puts("pour") >= 0;
}

bool action_switch_off() {
  std::puts("switch_off");
  std::exit(0);
}

bool update_hot(bool var) { return degrees >= 100; }

// The agent ends this belief itself, and it comes back after a while.
bool update_thirsty(bool var) { return var || (cups == 1 && ++quiet_cycles == 5); }

bool update_enough(bool var) { return cups == 2; }

#endif
