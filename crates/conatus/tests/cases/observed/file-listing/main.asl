// The pattern is for a file's own name, folders are not listed, and a missing folder has no files.
!main.
+!main <-
   .list_files("notes", Files); .sort(Files, Sorted); .print(Sorted);
   .list_files("notes", "mon.*", Named); .print(Named);
   .list_files("notes", ".*old.*", ByFolder); .print(ByFolder);
   .list_files("nowhere", None); .print(None);
   .stopMAS.
