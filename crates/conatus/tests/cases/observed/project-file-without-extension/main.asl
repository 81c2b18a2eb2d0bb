// A project may name this file without its extension.
!main.
+!main <- .print("found"); .stopMAS.
