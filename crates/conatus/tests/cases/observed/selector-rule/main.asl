// select__option sees each applicable plan with each answer of its context.
select__option(_, _, Plan, Unifier) :- Plan = {@Label +!_ : _ <- _} & Label =.. [_, _, Marks] & (.member(any, Marks) | .member(map(_, 20), Unifier)).
size(10). size(20).
!main.
@main[any] +!main <- !first; !every; .stopMAS.
+!first : size(X) <- .print("second answer ", X).
@fallback[any] +!first <- .print(wrong).
@each[all_unifs] +!every : size(X) <- .print("chosen with ", X).
