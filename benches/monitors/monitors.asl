// What a belief change costs while 10,000 waits, or 10,000 preserves, watch other beliefs, against its cost with none.
changes(2000000).
safe.

!main.

+!main <- !time(Alone);
          !compare(wait, Alone);
          !compare(preserve, Alone).

+!compare(Kind, Alone)
   <- for (.range(I, 1, 10000)) { !!watch(Kind, I) };
      .wait(200);
      !time(Watched);
      .printf("%-8s %5.1f ns a change with none, %5.1f ns with 10,000: %.2fx", Kind, Alone, Watched, Watched / Alone);
      .drop_desire(watch(_, _)).

+!watch(wait, I) <- .wait(signal(I)).
+!watch(preserve, I) <- preserve (safe) { .wait(signal(I)) }.

// The least of five rounds.
+!time(Least) : changes(N)
   <- for (.range(_, 1, 5)) {
         .nano_time(Start);
         for (.range(I, 1, N)) { -+level(I) };
         .nano_time(End);
         +took((End - Start) / N)
      };
      .min(T, took(T), Least);
      .abolish(took(_)).
