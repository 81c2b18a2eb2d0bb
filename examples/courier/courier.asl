// `maintain` suspends the walk while the robot recharges. The `preserve` round it gives up once the parcel is lost.
!round.

+!round <- !deliver(letter, 5); !deliver(vase, 12).

+!deliver(Parcel, Door)
   <- load(Parcel);
      preserve (holding(Parcel)) {
          maintain (charged) { !walk(Door) }
      };
      hand_over(Parcel);
      .print("delivered the ", Parcel, " at door ", Door).
-!deliver(Parcel, _) : at(Door) <- .print("lost the ", Parcel, " at door ", Door).

+!walk(Door) <- while (not at(Door)) { forward }.

+!recharge achieves charged : at(Door) <- .print("recharging at door ", Door); plug_in.
