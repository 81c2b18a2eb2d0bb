+?slow(1) <- .wait(go); .send(main, tell, answered).
