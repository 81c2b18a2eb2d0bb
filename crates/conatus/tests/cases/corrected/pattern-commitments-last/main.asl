// bc waits for a plan to apply, and smc retries until its failure condition comes.
!main.
+!main <- .at("now +20 ms", {+!fetch_key}); !inside; ?inside; .print("inside"); !dive; .print(wrong).
-!main <- .print("gave up").
+!fetch_key <- .print("key"); +key.
{ begin bc(inside) }
+!inside : key <- +inside.
{ end }
{ begin smc(dive, storm) }
+!dive : not wet <- +wet; .print("first try"); .fail.
+!dive <- .print("second try"); .at("now +20 ms", {+!weather}); .wait(never).
{ end }
+!weather <- +storm.
