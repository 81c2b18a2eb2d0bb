// A plan without a label of its own can be learnt by an agent that has such plans too.
!main.
+!main <- .send(cook, askHow, {+!boil(_)}); .wait(200); !boil(egg); !rest; .stopMAS.
+!rest <- .print("resting").
