// The memoryless robot, under all four of Wooldridge's rules.
{ include("one_rule.asl") }

rule(0, 1, north, forward).
rule(0, 2, north, turn).
rule(0, 2, east, forward).
