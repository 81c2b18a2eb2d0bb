!walk.

+!walk : steps(Steps)
   <- enter(math.floor(math.random(100)), math.floor(math.random(100)));
      for (.range(_, 1, Steps)) { .findall(Way, open(Way), Ways); .random(Ways, Chosen); move(Chosen) };
      .my_name(Me);
      ?sees(Me, _, _);
      .print("walked ", system.time).
