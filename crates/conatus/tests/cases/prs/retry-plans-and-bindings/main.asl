// A goal tries each plan with each answer of its context. Its handler runs last, and is told the last failure.
{ retry(travel/0) }
line(bus). line(tram).
!main.
+!main <- !travel; !plain; .print("after").
+!travel : line(L) <- .print("try ", L); .fail.
+!travel <- .print(walk); 1 > 2.
-!travel[error(E)] <- .print("gave up: ", E).
+!plain <- .print(once); .fail.
+!plain <- .print(wrong).
-!plain <- .print("no retry").
