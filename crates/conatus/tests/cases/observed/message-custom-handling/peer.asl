+!kqml_received(From, shout, Content, Id) <- .type(Id, T); .send(From, tell, echo(Content, T)).
+!kqml_received(From, askOne, special, Id) <- .send(From, tell, 42, Id).
