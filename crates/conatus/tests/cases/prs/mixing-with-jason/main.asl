// Plans with achieves can be removed, an achieve can be found and dropped, and aborted goals are announced.
ok.
!main.
+!main <- .remove_plan(first); achieve z;
   !!far; .wait(1); .intend(at(Where)); .print("intends ", Where); .drop_desire(at(_));
   !!guarded; .wait(1); -ok; .wait(20);
   .term2string({+!again <- graph { s -> t : .print(read) }}, Text); .add_plan(Text); !again;
   !!parallel; .wait(1); .suspend(parallel); .wait(20); +resumed; .resume(parallel).
@first +!one achieves z <- .print(wrong); +z.
+!two achieves z <- .print(second); +z.
+!far <- achieve at(depot).
+!go(X) achieves at(X) <- .wait(10); .print(wrong); +at(X).
+!guarded <- preserve (ok) { !body }.
-!guarded <- .wait(1); .print(lost).
+!body <- .wait(10).
^!body[state(S)] : .member(S, [dropped, finished]) <- .print(S).
+!parallel <- graph { s -> a, b : true; a -> c : .wait(5); b -> d : true; c, d -> e : { ?resumed; .print("moved after the resume") } }.
