// A rover that samples sites: an agent with variables, rules, a graph and a preserve.
drillable(Depth) :- hardness(H) & H < 8 & Depth = 20 - 2 * H.

!survey(1).

+!survey(Site) : Site > 3.
+!survey(Site) <- drive(Site); !sample(Site); !survey(Site + 1).

+!sample(Site) : drillable(Depth) <- graph {
    start        -> rock, camera : deploy;
    rock         -> cored        : drill(Depth);
    camera       -> seen         : photograph(Site);
    cored, seen  -> sent         : preserve (not storm) { aim; transmit(Site) };
}.
+!sample(Site) <- photograph(Site).

-!sample(_) <- shelter.
