{ include("lib.asl") }

stock(tea, 3).     // cups
stock(coffee, 12). // grams

low(Item) :-
    stock(Item, N) &
    N < 5.
plenty(Item) :- stock(Item, N)
              & N > 10.

@serve[atomic]
+!serve(Item, Guest)
    : stock(Item, N) & N > 0 &
      not busy
   <- // Count first.
      -+stock(Item, N - 1);
      if (low(Item)) {
          !!order(Item);
          // Nothing else yet.
      } elif (plenty(Item)) {
          .print("plenty of ", Item,
                 " for ", Guest)
      }
      else {
          skip
      };
      hand(Item, Guest).

+!order(Item) : open <-
    .send(shop, tellHow, {
        +!pack(Item)
           <- wrap;
              post
    });
    for (.member(Size, [
        small,
        large
    ])) {
        ask(Item, Size)
    }
    (boil; pour) |&|
    lay_table;
    .

+!tidy <- wash;
          dry.

+!travel <- graph {
    start -> a, b  : !prepare;
    a, b  -> there : {
        walk
    };
}.

+!watch <: done <- look. {
    +noise <- listen.
}

{ begin namespace(private, local) }
    secret(1).
{ end }
