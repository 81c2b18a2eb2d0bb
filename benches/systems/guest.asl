+?echo(Text, Loud)
   <- .upper_case(Text, Loud);
      .term2string(Note, Text);
      Note =.. [Name, [N], _];
      .df_register(Name);
      +seen(Name);
      .random(Chance);
      .sort([Name, Chance, Loud], Sorted);
      -+sorted(Sorted);
      !!linger;
      .send(soak, tell, thanks(N)).

+!linger <- .wait(60000); !linger.
