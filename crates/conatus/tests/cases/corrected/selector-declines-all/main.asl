// A goal whose every option is declined fails with no_option, and nothing else is lost.
select__option(Event, _, _, _) :- not {+!forbidden} = Event.
!main.
+!main <- !forbidden; .print("goes on").
+!forbidden <- .print(wrong).
-!forbidden[error(E)] <- .print(E).
