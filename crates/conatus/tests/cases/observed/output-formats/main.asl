// .puts, .printf and .log.
!main.
+!main <-
   N = 3; S = "oak"; L = [u, "v"];
   .puts("#{N} #{S} #{L}");
   .puts("n=#{N}", Text); .print([Text]);
   .printf("%6.2f|%s|%s|%s|%05.0f|%-5s|%%", 2.71828, u, S, N, 42, f(x));
   .printf("%,.1f %+.0f %e", 1234567.25, 2.5, 1234.5);
   .printf("%2$s %1$s", u, v);
   .log(info, "shown ", N); .log(warning, "also shown"); .log(fine, "hidden");
   .stopMAS.
