// A plan for any goal does not take over the agent's handling of mail. In Jason this ask times out.
!main.
+!main <- .send(peer, askOne, level(_), Answer, 300); .print(Answer); .send(peer, achieve, dance).
