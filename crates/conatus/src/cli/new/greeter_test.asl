{ include("../greeter.asl") }

@[test]
+!greeting_has_the_name
   <- ?greeting(carol, Text);
      !assert_equals("Hello, carol!", Text).
