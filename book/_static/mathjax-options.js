// To centre a numbered display, MathJax keeps the number's width free on both sides.
// A phone has no such room.
if (window.MathJax && innerWidth <= 540) MathJax.chtml = { displayAlign: "left" };
