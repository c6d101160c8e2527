"""What the paper proves (γ, λ, p, θ, the bounds of the proof), and what the diagonal model predicts."""
