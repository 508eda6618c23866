package process

import (
	"github.com/entroscope/entroscope/compute/entropy"
	"github.com/entroscope/entroscope/compute/figure"
)

// Curves lists the asymptote and the bounds.
func Curves() []figure.Curve {
	return []figure.Curve{
		Asymptotic, inversionBelow, inversionAbove, chernoffCurve, tiltedCurve, l2Curve, andersonCurve, informationCurve, shrinkingCurve,
	}
}

const inManual = "The proof is in the manual, under small-ball probabilities."

// Asymptotic documents the curve of Law.
var Asymptotic = figure.Curve{
	ID: "asymptotic", Name: "Asymptote", Role: figure.Asymptote,
	Statement: `\sqrt{\lambda_i} \sim c\,i^{-b} \implies \varphi(\varepsilon) \sim \bigl(b - \tfrac12\bigr)` +
		`\Bigl(\frac{\pi/2b}{\sin(\pi/2b)}\Bigr)^{2b/(2b-1)}(c/\varepsilon)^{2/(2b-1)}`,
	Hypotheses: "The kernel's family has a known law for its entropy. The one above is for power decay in $L^2$, and gives " +
		"$1/8\\varepsilon^2$ for Brownian motion. Where the entropy grows like a power of $\\ln(1/\\varepsilon)$, $\\varphi$ has the same law.",
	Reason: "Small balls and entropy are dual: $\\varphi(\\varepsilon)$ is about $H(\\varepsilon/\\sqrt{2\\varphi(\\varepsilon)})$. In the " +
		"supremum norm only the rate carries over, and it is drawn as a slope. Markov processes have Chung's constant $\\pi^2/8$.",
	Grading: "None: it is a limit, and not a bound.",
	Source:  "Zolotarev; Kuelbs and Li; Li and Linde.",
}

var inversionBelow, inversionAbove = inversionCurve(figure.Lower, "lower"), inversionCurve(figure.Upper, "upper")

func inversionCurve(role figure.Role, side string) figure.Curve {
	return figure.Curve{
		ID: "inversion-" + side, Name: "Inversion, " + side, Role: role, Norm: string(entropy.L2), Derived: true,
		Statement:  `e^{-\varphi(\varepsilon)} = \frac1{2\pi i}\int \frac{e^{z\varepsilon^2}}{z}\prod_i (1 + 2z\lambda_i)^{-1/2}\,dz`,
		Hypotheses: "Any kernel. The " + side + " enclosure of the spectrum stands for the eigenvalues.",
		Reason: "The squared norm is $\\sum_i \\lambda_i g_i^2$, with independent standard normal $g_i$, so $\\varphi$ rises with every " +
			"eigenvalue. Its Laplace transform is inverted along two rays from the saddle point, and the error of the rule is bounded.",
		Grading: "That of the " + side + " enclosure of the spectrum.",
		Source:  inManual,
	}
}

var chernoffCurve = figure.Curve{
	ID: "chernoff", Name: "Chernoff", Role: figure.Lower, Norm: string(entropy.L2),
	Statement:  `\varphi(\varepsilon) \ge I - \frac{\varepsilon^2}{2t}, \quad I = \tfrac12\sum_i \ln(1 + \lambda_i/t)`,
	Hypotheses: "Any kernel and any $t > 0$. It is computed where the inversion leaves a gap.",
	Reason:     "Markov's inequality for $\\exp(-\\lVert X\\rVert^2/2t)$. In many dimensions $I$ is known far better than single eigenvalues.",
	Grading:    "That of the lower enclosure of the spectrum.",
	Source:     "Chernoff's bound.",
}

var tiltedCurve = figure.Curve{
	ID: "tilted", Name: "Tilted law", Role: figure.Upper, Norm: string(entropy.L2), Derived: true,
	Statement: `\varphi(\varepsilon) \le I - N/2 + \sqrt{N/2} + \ln 2 \quad\text{if}\quad N + \sqrt{2N} \le \varepsilon^2/t, \quad ` +
		`N = \sum_i \frac{\lambda_i}{\lambda_i + t}`,
	Hypotheses: "Any kernel and any $t > 0$, with $I = \\tfrac12\\sum_i \\ln(1 + \\lambda_i/t)$. It is computed where the inversion " +
		"leaves a gap.",
	Reason: "Under the law that is tilted by $\\exp(-\\lVert X\\rVert^2/2t)$, the ball has a probability of at least a half. " +
		"Jensen's inequality carries that back.",
	Grading: "That of the enclosure of the spectrum.",
	Source:  inManual,
}

var l2Curve = figure.Curve{
	ID: "l2", Name: "L² ball", Role: figure.Lower, Norm: string(entropy.Sup),
	Statement:  `\varphi(\varepsilon) \ge -\ln P\bigl(\lVert X\rVert_{L^2} \le \varepsilon\bigr)`,
	Hypotheses: "Any kernel on a compact set, under its own measure. The uniform one takes the place of a density.",
	Reason:     "Under a probability measure the $L^2$ norm is at most the supremum norm.",
	Grading:    "That of the lower bound in $L^2$.",
	Source:     "Elementary.",
}

var andersonCurve = figure.Curve{
	ID: "anderson", Name: "Anderson", Role: figure.Lower, Norm: string(entropy.Sup),
	Statement:  `\varphi(\varepsilon) \ge -m\ln\operatorname{erf}\frac{\varepsilon}{\sqrt2\,(\det K_X)^{1/2m}}`,
	Hypotheses: "Any $m$ points $X$. They are those that the entropy's bound by pivots tries.",
	Reason: "Given the values at the earlier points, the next is normal, and its deviation is a pivot of the Cholesky factor. By " +
		"Anderson's inequality it is small no more often than if it were centred.",
	Grading: "Proved: any points give a true bound.",
	Source:  "Anderson's inequality, and Jensen's for the mean of the pivots.",
}

var informationCurve = figure.Curve{
	ID: "information", Name: "Information", Role: figure.Lower, Norm: string(entropy.Sup), Derived: true,
	Statement: `\varphi(\varepsilon) \ge I - \frac{\varepsilon^2}{\pi t} - \tfrac12\ln\bigl(1 + \sqrt{2I}\bigr) - 1, \quad ` +
		`I = \tfrac12\sum_i \ln(1 + \lambda_i/t)`,
	Hypotheses: "Any kernel on a compact set, any $t > 0$, and the eigenvalues for any probability measure on it.",
	Reason: "The values at $m$ points have a density of at most $(2\\pi)^{-m/2}(\\det K_X)^{-1/2}$, and the eigenvalues give the mean " +
		"of that determinant over random points.",
	Grading: "That of the lower enclosure of the spectrum.",
	Source:  inManual,
}

var shrinkingCurve = figure.Curve{
	ID: "shrinking", Name: "Shrunk law", Role: figure.Upper, Norm: string(entropy.Sup), Derived: true,
	Statement: `\varphi(T) \le \sum_i \Bigl[\tfrac12\ln\tfrac1{u_i} - \tfrac1{2p}\ln\bigl(1 + p(1 - u_i)\bigr)\Bigr] + ` +
		`\Bigl(1 + \frac1p\Bigr)q`,
	Hypotheses: "Any $p > 0$, and any $0 < u_i \\le 1$ on an orthonormal basis $e_i$ of the RKHS. The process " +
		"$\\sum_i \\sqrt{u_i}\\,g_i e_i$ stays within $T$ on the whole domain with probability at least $e^{-q}$.",
	Reason: "Hölder's inequality pays for the shrinking. These are the pairs behind the entropy's upper bound. Between them, " +
		"$\\varphi$ is convex in $\\ln\\varepsilon$.",
	Grading: "Proved on a measure on a grid, and for filters. Otherwise that of the upper enclosure of the spectrum.",
	Source:  inManual,
}
