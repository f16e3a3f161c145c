// What the guided tour says, and the settings that each step shows.

// γ = 0.002, σ_spatial = 3200 and σ_img = 288; problem 3 against problem 2.
export const PRACTICAL =
  "bilateral=0.004,40,12&spatial=0&normalisation=none&" +
  "a.solver=convex-loose&a.direction=vertex&b.solver=nonconvex&b.direction=vertex&b.step=0.1";

export const QP_STEPS = [
  { query: "", text: "On the left, each pixel takes the label that a weak classifier likes best. The CRF adds a cost for alike pixels with different labels, and A and B minimise the sum in two ways." },
  { query: "view=fractional", text: "Questions 1 to 3: B relaxes labels to distributions and loses nothing, as a labelling is always among its best solutions. Bright pixels are fractional, and B ends with almost none." },
  { query: "y=objective&view=fractional", text: "Questions 4 and 5: A adds a term that is 0 on labellings and makes the problem convex. It rewards fractional pixels, so A's objective falls below every labelling's energy, and rounding has to pay that back." },
  { query: "y=gap&a.direction=vertex", text: "Questions 6 to 8: Frank-Wolfe moves toward the best vertex, so it needs no projection. The gap bounds how far the convex objective can still fall. Point at the chart to see each iterate." },
  { query: "a.solver=nonconvex&a.step=0.1", text: "Question 9: along a direction the objective is a parabola, so the best step has a formula. Here both solve the non-convex QP: A with a fixed step of 0.1, and B with the best one." },
  { query: "a.solver=nonconvex&b.start=convex&view=disagreement", text: "The non-convex QP stops in a local minimum near its start. A starts at the least unaries and B at the convex solution. The coloured pixels are where they end apart." },
  { query: PRACTICAL, text: "The practical, as printed. Its convex QP adds L − 1 times the term that is needed, which pulls every pixel toward all labels at once, so its rounding stays close to the unaries." },
];

/** k is the change from the number of instances that the spectrum shows. */
export const CUT_STEPS = [
  { colour: "instance", k: 0, text: "The network gives each pair of object pixels a similarity. In the chart, each object adds an eigenvalue near 1, and then comes a gap. K is the number before the gap." },
  { colour: "embedding", k: 0, text: "The K leading eigenvectors, as colours. They are nearly constant on each object, so grouping pixels of one colour gives the normalized cut." },
  { colour: "embedding", k: -1, text: "With K one too small, an eigenvector is missing, and one object has no colour of its own." },
  { colour: "embedding", k: 2, text: "With K too large, eigenvectors from beyond the gap join in. They vary within an object, so the cut splits it." },
  { colour: "instance", k: 0, text: "Back at the gap, the cut finds each object once. Now choose the Similarity tool and click an object to see its row of the similarity matrix." },
];
