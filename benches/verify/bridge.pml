/* Bridge and torch with N walkers.
 *   -DBOUND=t  fail an assertion iff everyone can cross within t time units
 */
#ifndef N
#define N 4
#endif

#define NOBODY 255
#define PACE(i) (i < 2 -> i + 1 : 5 * (i - 1)) /* 1, 2, 5, 10, 15, ... */
#define SIDE(i) ((across >> i) & 1)
#define DURATION (companion != NOBODY && companion > _pid -> PACE(companion) : PACE(_pid))
#define DONE (across == (1 << N) - 1)

int across; /* bit i is set iff walker i is on the far bank */
bit torch;  /* 1 iff the torch is on the far bank */
byte carrier = NOBODY, companion = NOBODY;

#ifdef BOUND
short time;
#define FITS (time + DURATION <= BOUND)
#define SPEND time = time + DURATION
#define CHECK assert(!DONE)
#else
#define FITS true
#define SPEND skip
#define CHECK assert((torch -> across != 0 : !DONE))
#endif

active [N] proctype walker() {
#ifdef BOUND
end:
#endif
    do
    :: d_step {
           carrier == NOBODY && SIDE(_pid) == torch ->
           carrier = _pid
       }
    :: d_step {
           carrier != NOBODY && carrier != _pid && companion == NOBODY && SIDE(_pid) == torch ->
           companion = _pid
       }
    :: d_step {
           carrier == _pid && FITS ->
           SPEND;
           across = across ^ (1 << _pid) ^ (companion == NOBODY -> 0 : 1 << companion);
           torch = 1 - torch; carrier = NOBODY; companion = NOBODY;
           CHECK
       }
    od
}
