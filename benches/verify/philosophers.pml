/* N dining philosophers.
 *   -DFIXED  the last philosopher takes the forks in the opposite order
 *   -DLTL    include the liveness properties
 */
#ifndef N
#define N 5
#endif

#define THINKING 0
#define HUNGRY 1
#define EATING 2
#define LEAVING 3

#define LEFT _pid
#define RIGHT ((_pid + 1) % N)
#ifdef FIXED
#define FIRST (_pid == N - 1 -> RIGHT : LEFT)
#define SECOND (_pid == N - 1 -> LEFT : RIGHT)
#else
#define FIRST LEFT
#define SECOND RIGHT
#endif

bool taken[N];
byte phase[N];
byte eaters; /* how many philosophers are EATING */

active [N] proctype philosopher() {
    do
    :: d_step {
           phase[_pid] == THINKING && !taken[FIRST] ->
           taken[FIRST] = true; phase[_pid] = HUNGRY
       }
    :: d_step {
           phase[_pid] == HUNGRY && !taken[SECOND] ->
           taken[SECOND] = true; phase[_pid] = EATING; eaters++;
           assert(phase[RIGHT] != EATING && phase[(_pid + N - 1) % N] != EATING && eaters <= N / 2)
       }
    :: d_step {
           phase[_pid] == EATING ->
           taken[SECOND] = false; phase[_pid] = LEAVING; eaters--
       }
    :: d_step {
           phase[_pid] == LEAVING ->
           taken[FIRST] = false; phase[_pid] = THINKING
       }
    od
}

#ifdef LTL
ltl someone_eats { [] <> (eaters > 0) }
ltl first_leaves { [] ((phase[0] == EATING) -> <> (phase[0] == THINKING)) }
ltl first_eats { [] <> (phase[0] == EATING) }
#endif
