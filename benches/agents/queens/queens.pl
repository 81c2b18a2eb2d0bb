% The search of queens.asl, at the default scale: swipl -O queens.pl
pick(X, [X | Rest], Rest).
pick(X, [Y | Ys], [Y | Rest]) :- pick(X, Ys, Rest).

clear(_, _, []).
clear(Q, D, [P | Ps]) :- Q =\= P + D, Q =\= P - D, Next is D + 1, clear(Q, Next, Ps).

place([], Board, Board).
place(Free, Placed, Board) :- pick(Q, Free, Left), clear(Q, 1, Placed), place(Left, [Q | Placed], Board).

main :- aggregate_all(count, (between(1, 100, _), place([1, 2, 3, 4, 5, 6, 7, 8], [], _)), Sum), writeln(Sum).

:- initialization(main, main).
