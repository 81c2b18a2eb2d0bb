n(0).
!count.

+!count <- graph {
    head   -> read : ?n(N);
    read   -> head : { N < 3; .print(N); -+n(N + 1) };
    read   -> done : .print("stopped at ", N)
}.
