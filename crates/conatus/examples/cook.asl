// The agent of kettle.rs, which supplies `heat`, `temperature` and `tea.degrees`.

+!serve(Tea) <- heat(tea.degrees(Tea)); ?temperature(T); +served(Tea, T).

+temperature(T) <- .print("The water has ", T, " degrees").
