// An agent with no behaviour of its own. Whoever it believes to be its owner is kept told whether it is idle.

+jag_sleeping <- for (mock_owner(Owner) & .my_name(Mock)) { .send(Owner, tell, sleeping(Mock)) }.
+jag_awaking <- for (mock_owner(Owner) & .my_name(Mock)) { .send(Owner, untell, sleeping(Mock)) }.
