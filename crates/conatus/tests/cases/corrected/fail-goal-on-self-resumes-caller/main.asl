// A goal that fails itself runs its handler, and then its caller goes on.
!main.
+!main <- !job; .print("caller resumes"); .print("and goes on").
+!job <- .fail_goal(job); .print(wrong).
-!job <- .print("handler").
