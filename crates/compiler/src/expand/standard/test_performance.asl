// The mean time that a goal takes, on the run's clock.

@[atomic] +!check_performance(Goal, Runs, Nanoseconds)
   <- .nano_time(Start);
      for (.range(_, 1, Runs)) { !Goal }
      .nano_time(End);
      Nanoseconds = (End - Start) / Runs.
