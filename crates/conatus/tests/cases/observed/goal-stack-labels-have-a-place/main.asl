// The label of each plan on a stack says where that plan is.
!main.
@outer +!main <- .print("starting");
   !inner;
   .stopMAS.
@inner +!inner <- .print("inside");
   .intention(_, _, Stack, current);
   for (.member(im(Label, _, _, _), Stack) & Name[code_src(File), code_line(Line)] = Label) { .print(Name, " ", File, " ", Line) }.
