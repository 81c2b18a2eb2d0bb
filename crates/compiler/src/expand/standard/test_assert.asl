// The assertion goals. Each records its verdict and then succeeds, so a test goes on after a false one. They are
// atomic, so that no other intention changes the beliefs between the call and the verdict.

// Two lists are equal when each item of one unifies with an item of the other, in any order.
@[atomic] +!assert_equals(Expected, Actual) : .list(Expected) & .list(Actual)
   <- if (not (.member(Missing, Expected) & not .member(Missing, Actual)) &
          not (.member(Extra, Actual) & not .member(Extra, Expected))) { .test.pass }
      else { .test.fail("", Expected, Actual) }.
@[atomic] +!assert_equals(Expected, Actual)
   <- if (Expected == Actual) { .test.pass } else { .test.fail("", Expected, Actual) }.

@[atomic] +!assert_not_equals(Other, Actual) : .list(Other) & .list(Actual)
   <- if (not (.member(Missing, Other) & not .member(Missing, Actual)) &
          not (.member(Extra, Actual) & not .member(Extra, Other))) { .test.fail("other items than ", Other, Actual) }
      else { .test.pass }.
@[atomic] +!assert_not_equals(Other, Actual)
   <- if (Other \== Actual) { .test.pass } else { .test.fail("anything but ", Other, Actual) }.

@[atomic] +!assert_equals(Expected, Actual, Tolerance)
   <- if (not (.number(Expected) & .number(Tolerance))) { .test.fail("numbers as ", [value, tolerance], [Expected, Tolerance]) }
      elif (.number(Actual) & Expected - Tolerance <= Actual & Actual <= Expected + Tolerance) { .test.pass }
      else { .concat("a number within ", Tolerance, " of ", Words); .test.fail(Words, Expected, Actual) }.

@[atomic] +!assert_greater_than(Actual, Bound)
   <- if (.number(Actual) & .number(Bound) & Actual > Bound) { .test.pass }
      else { .test.fail("a number above ", Bound, Actual) }.

@[atomic] +!assert_greater_than_equals(Actual, Least)
   <- if (.number(Actual) & .number(Least) & Actual >= Least) { .test.pass }
      else { .test.fail("a number of at least ", Least, Actual) }.

@[atomic] +!assert_between(Actual, Least, Most)
   <- if (.number(Actual) & .number(Least) & .number(Most) & Least <= Actual & Actual <= Most) { .test.pass }
      else { .test.fail("a number in the range ", [Least, Most], Actual) }.

// A free variable would match any belief. The double negation keeps the caller's variables free.
@[atomic] +!assert_true(Space::Formula)
   <- if (.type(Formula, free)) { .test.fail("expected a formula, actual a free variable") }
      elif (not (not Space::Formula)) { .test.pass }
      else { .test.fail("an answer to ", Space::Formula, none) }.

@[atomic] +!assert_false(Space::Formula)
   <- if (not Space::Formula) { .test.pass }
      else { .copy_term(Formula, Answer); ?Space::Answer; .test.fail("no answer to ", Space::Formula, Space::Answer) }.

@[atomic] +!assert_contains(Items, Item)
   <- if ((.list(Items) | .type(Items, set)) & not (not .member(Item, Items))) { .test.pass }
      else { .test.fail("a list or set with ", Item, Items) }.

@[atomic] +!assert_not_contains(Items, Item)
   <- if ((.list(Items) | .type(Items, set)) & not .member(Item, Items)) { .test.pass }
      else { .test.fail("a list or set without ", Item, Items) }.

@[atomic] +!force_pass <- .test.pass.
@[atomic] +!force_failure(Message) <- .test.fail(Message).
@[atomic] +!force_failure <- .test.fail("a failure was forced").
