// A walker is always willing both to lead and to follow.
!lead. !follow.

+!lead <- pick_up; cross; !lead.
+!follow <- join; !follow.
