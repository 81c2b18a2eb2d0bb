// The memoryless robot, under the first of Wooldridge's rules.
{ include("memoryless.asl") }

rule(0, 0, north, forward).
