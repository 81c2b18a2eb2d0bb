// A kettle in the form of an Embedded-BDI project. It makes two cups of tea.
thirsty.

+thirsty <- fill; !boil; pour; -thirsty.

+!boil : hot.
+!boil <- heat; !boil.

+enough <- switch_off.
