#include <string.h>

#include "board.h"
#include "station.h"

static uint64_t clock;
static char question[16];

static void put_text(conatus_text text) { put_bytes(text.bytes, text.length); }

static void put_term(conatus_term term) {
  int32_t integer;
  double real;
  conatus_term part;
  if (station_term_integer(term, &integer)) put_number(integer);
  else if (station_term_real(term, &real)) put_number(real * 10), put("/10");
  put(station_term_is_negated(term) ? "~" : station_term_is_free(term) ? "_" : station_term_is_list(term) ? "list" : "");
  put_text(station_term_name(term));
  put_text(station_term_string(term));
  for (size_t index = 0; station_term_part(term, index, &part); index++) put("<"), put_term(part), put(">");
}

static bool put_line(conatus_term term) {
  put_term(term);
  put("\n");
  return true;
}

bool station_action_show(conatus_term term) { return put_line(term); }
bool station_action_odd_name(conatus_term term) { return put_line(term); }
bool station_action_move(void) { return true; }
conatus_progress station_action_hoist(conatus_ticket ticket) { return ticket == 0 ? CONATUS_LATER : CONATUS_FAILED; }
void station_cancel(conatus_ticket ticket) { put(ticket == 0 ? "cancelled\n" : "unknown ticket\n"); }
uint64_t station_now(void) { return clock; }
uint32_t station_random(void) { return UINT32_MAX; }

bool station_action_measure(conatus_term depth) {
  station_term_answer(depth, conatus_integer(42));
  return true;
}

bool station_send(const conatus_message *message) {
  if (message->id.bytes) memcpy(question, message->id.bytes, message->id.length);
  if (message->receiver.bytes) put_text(message->receiver);
  else put("all");
  put(" "), put_text(message->performative), put(" ");
  return put_line(message->content);
}

static void print(const char *bytes, size_t length, bool ends_line) { put_bytes(bytes, length), put(ends_line ? "\n\n" : "\n"); }
static void overflowed(conatus_overflow what) { put(what == CONATUS_GOAL_DEPTH ? "too deep\n" : "overflow\n"); }

static void failed(conatus_place place) {
  conatus_text file;
  uint32_t line = station_line(place, &file);
  put("failed at "), put_text(file), put(":"), put_number(line), put("\n");
}

static conatus_receipt tell(const char *name, conatus_value argument, const char *answers) {
  conatus_value content = conatus_structure(name, &argument, 1);
  return station_receive("base", "tell", &content, NULL, answers);
}

static bool make_weather(void) {
  conatus_value wind[] = {conatus_real(7.25), conatus_atom("north_by_west")}, heights[] = {conatus_integer(1), conatus_integer(2)};
  conatus_value low = conatus_structure("cloud", heights, 1), high = conatus_structure("cloud", heights + 1, 1);
  station_set_wind(wind);
  return !station_perceive(&low, true) && !station_perceive(&high, true) && station_perceive(heights, true) == CONATUS_UNFIT;
}

int main(void) {
  static const conatus_hooks hooks = {.print = print, .overflowed = overflowed, .failed = failed};
  station_hook(&hooks);
  if (tell("order", conatus_string("tea"), NULL)) return 1;
  for (int inputs = 0;;) {
    conatus_wake wake = station_step();
    if (wake == CONATUS_AT) clock = station_deadline();
    if (wake == CONATUS_ON_INPUT && (inputs++ ? inputs > 2 || !make_weather() : tell("weather", conatus_atom("fair"), question))) return 1;
    if (wake == CONATUS_STUCK) return 1;
    if (wake == CONATUS_STOPPED) break;
  }
  if (station_overflows(CONATUS_GOAL_DEPTH) != 1 || tell("order", conatus_integer(1), NULL) != CONATUS_ENDED) return 1;
  station_reset();
  return station_overflows(CONATUS_GOAL_DEPTH);
}
