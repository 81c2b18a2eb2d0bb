/* Vacuum tour on a W x H grid.
 *   -DRULES=k     preset the first k of Wooldridge's four rules
 *   -DMEMORYLESS  the action chosen in a pose is kept for ever
 *   -DBOUND=t     fail an assertion iff a tour takes at most t time units
 *   -DNORTH_END   the tour must end facing north
 */
#ifndef W
#define W 3
#endif
#ifndef H
#define H 3
#endif
#ifndef RULES
#define RULES 0
#endif

#define FORWARD_TIME 5
#define TURN_TIME 1
#define NORTH 0
#define EAST 1
#define SOUTH 2
#define WEST 3

byte x, y, heading;
int visited = 1;

#define AT(a, b, h) (x == a && y == b && heading == h)
#define RULE_FORWARD ((RULES >= 1 && AT(0, 0, NORTH)) || (RULES >= 2 && AT(0, 1, NORTH)) || (RULES >= 4 && AT(0, 2, EAST)))
#define RULE_TURN (RULES >= 3 && AT(0, 2, NORTH))
#define WALL ((heading == NORTH && y == H - 1) || (heading == EAST && x == W - 1) || (heading == SOUTH && y == 0) || (heading == WEST && x == 0))
#define HOME (visited == (1 << (W * H)) - 1 && x == 0 && y == 0)
#ifdef NORTH_END
#define DONE (HOME && heading == NORTH)
#else
#define DONE HOME
#endif

#ifdef MEMORYLESS
byte table[W * H * 4]; /* 0 undecided, 1 forward, 2 turn */
#define POSE ((y * W + x) * 4 + heading)
#define MAY(action) (table[POSE] == 0 || table[POSE] == action)
#define COMMIT(action) table[POSE] = action
#else
#define MAY(action) true
#define COMMIT(action) skip
#endif

#ifdef BOUND
short time;
#define FITS(t) (time + t <= BOUND)
#define SPEND(t) time = time + t; assert(!DONE)
#else
#define FITS(t) true
#define SPEND(t) assert(x < W && y < H && visited > 0)
#endif

active proctype robot() {
end:
    do
    :: d_step {
           !WALL && !RULE_TURN && MAY(1) && FITS(FORWARD_TIME) ->
           COMMIT(1);
           if
           :: heading == NORTH -> y++
           :: heading == EAST -> x++
           :: heading == SOUTH -> y--
           :: heading == WEST -> x--
           fi;
           visited = visited | (1 << (y * W + x));
           SPEND(FORWARD_TIME)
       }
    :: d_step {
           !RULE_FORWARD && MAY(2) && FITS(TURN_TIME) ->
           COMMIT(2);
           heading = (heading + 1) % 4;
           SPEND(TURN_TIME)
       }
    od
}
