(** Facts on real functions that Coq's standard library lacks. *)

From Coq Require Import Psatz.
From Stass Require Import Syntax.

Lemma same_sign_increasing (f : R -> R) x y :
  (x < y -> f x < f y) -> (y < x -> f y < f x) -> same_sign (f x + - f y) (x + - y).
Proof. unfold same_sign. destruct (Rtotal_order x y) as [|[->|]]; lra. Qed.

Lemma pow_increasing k x y : 0 <= x < y -> x ^ Pos.to_nat k < y ^ Pos.to_nat k.
Proof.
  intro H. destruct (Pos2Nat.is_succ k) as [n ->]. simpl.
  pose proof (pow_incr x y n). pose proof (pow_lt y n). nra.
Qed.

Lemma pow_injective k x y : x >= 0 -> y >= 0 -> x ^ Pos.to_nat k = y ^ Pos.to_nat k -> x = y.
Proof. pose proof (pow_increasing k x y). pose proof (pow_increasing k y x). lra. Qed.

Lemma pow_zero k : 0 ^ Pos.to_nat k = 0.
Proof. apply pow_i, Pos2Nat.is_pos. Qed.

Lemma odd_increasing k x y : x < y -> x ^ Pos.to_nat k~1 < y ^ Pos.to_nat k~1.
Proof.
  assert (Odd : forall z, (- z) ^ Pos.to_nat k~1 = - z ^ Pos.to_nat k~1).
  { intro z. replace (- z) with (-1 * z) by ring. rewrite Rpow_mult_distr, Pos2Nat.inj_xI, pow_1_odd. ring. }
  pose proof (pow_increasing k~1 x y). pose proof (pow_increasing k~1 (- y) (- x)).
  pose proof (pow_increasing k~1 0 y). pose proof (pow_increasing k~1 0 (- x)).
  rewrite ?Odd, ?pow_zero in *. lra.
Qed.

Lemma index_positive q : 0 < IZR (Zpos q).
Proof. now apply IZR_lt. Qed.

Lemma index_nat q : INR (Pos.to_nat q) = IZR (Zpos q).
Proof. now rewrite INR_IZR_INZ, positive_nat_Z. Qed.

Lemma power_positive x y : x > 0 -> power x y = exp (y * ln x).
Proof. unfold power. now destruct (Rlt_dec 0 x). Qed.

Lemma power_zero y : y <> 0 -> power 0 y = 0.
Proof. unfold power. destruct (Rlt_dec 0 0), (Req_EM_T 0 0), (Req_EM_T y 0); lra. Qed.

Lemma root_positive q x : x > 0 -> root q x = exp (1 / IZR (Zpos q) * ln x).
Proof.
  intro H. unfold root. destruct (Pos.eqb_spec q 2) as [->|]; [|now apply power_positive].
  rewrite <- Rpower_sqrt by assumption. unfold Rpower. f_equal. lra.
Qed.

Lemma share_positive q : 1 / IZR (Zpos q) > 0.
Proof. apply Rdiv_lt_0_compat; [lra | apply index_positive]. Qed.

Lemma root_zero q : root q 0 = 0.
Proof.
  unfold root. destruct (Pos.eqb q 2); [apply sqrt_0 | apply power_zero, Rgt_not_eq, share_positive].
Qed.

Lemma root_spec q x : x >= 0 -> root q x >= 0 /\ root q x ^ Pos.to_nat q = x.
Proof.
  intros [H| ->]; [rewrite root_positive by assumption | rewrite root_zero, pow_zero; lra].
  split; [left; apply exp_pos|]. rewrite <- Rpower_pow, index_nat by apply exp_pos.
  unfold Rpower. rewrite ln_exp. rewrite <- (exp_ln x H) at 2. f_equal. field.
  apply Rgt_not_eq, index_positive.
Qed.

Lemma root_increasing q x y : 0 <= x < y -> root q x < root q y.
Proof.
  intro H. destruct (root_spec q x), (root_spec q y); try lra.
  pose proof (pow_incr (root q y) (root q x) (Pos.to_nat q)). lra.
Qed.

Lemma asin_increasing x y : -1 <= x -> x < y -> y <= 1 -> asin x < asin y.
Proof.
  intros. pose proof (asin_bound x). pose proof (asin_bound y).
  apply sin_increasing_0; rewrite ?sin_asin; lra.
Qed.

Lemma acos_complement x : acos x = PI / 2 - asin x.
Proof. unfold acos, asin. destruct (Rle_dec x (-1)), (Rle_dec 1 x); lra. Qed.

(** * Continuity at the edge of a domain *)

Lemma continuous_by_bounds f x :
  (forall e, e > 0 -> exists d, d > 0 /\ forall y, x - d < y < x + d -> f x - e < f y < f x + e) ->
  continuity_pt f x.
Proof.
  intros H e E. destruct (H e E) as (d & D & B). exists d. split; auto. simpl. unfold R_dist.
  intros y [_ Y]. apply Rabs_def2 in Y. specialize (B y). apply Rabs_def1; lra.
Qed.

Lemma bounds_of_continuous f x e :
  continuity_pt f x -> e > 0 -> exists d, d > 0 /\ forall y, x - d < y < x + d -> f x - e < f y < f x + e.
Proof.
  intros H E. destruct (H e E) as (d & D & B). exists d. split; auto. intros y Y.
  destruct (Req_dec x y) as [->|N]; [lra|]. simpl in B. unfold R_dist in B.
  assert (A : Rabs (f y - f x) < e) by (apply B; repeat split; auto; apply Rabs_def1; lra).
  apply Rabs_def2 in A. lra.
Qed.

Lemma ln_outside x : x <= 0 -> ln x = 0.
Proof. unfold ln. destruct (Rlt_dec 0 x); [intro; exfalso; lra | easy]. Qed.

(** With y = s^2 below 1, y ln y = 2 s^2 ln s lies between -2 s and 0. *)
Lemma entropy_continuous x : continuity_pt (fun y => y * ln y) x \/ x < 0.
Proof.
  destruct (Rtotal_order x 0) as [|[->|P]]; [now right | left | left].
  - apply continuous_by_bounds. intros e E. exists (Rmin 1 (e * e / 4)). split; [apply Rmin_pos; nra|].
    intros y Y. pose proof (Rmin_l 1 (e * e / 4)). pose proof (Rmin_r 1 (e * e / 4)).
    destruct (Rle_dec y 0); [rewrite (ln_outside y); lra|].
    assert (S : 0 < sqrt y) by (apply sqrt_lt_R0; lra).
    assert (Q : y = sqrt y * sqrt y) by (rewrite sqrt_sqrt; lra).
    revert S Q. generalize (sqrt y). intros s S ->. rewrite ln_mult by assumption.
    assert (s < 1 /\ s < e / 2) by (split; nra).
    assert (ln s < 0) by (rewrite <- ln_1; apply ln_increasing; lra).
    pose proof (exp_ineq1_le (- ln s)) as L. rewrite exp_Ropp, exp_ln in L by assumption.
    apply (Rmult_le_compat_l s) in L; [|lra]. rewrite Rinv_r in L by lra. split; nra.
  - apply continuity_pt_mult; apply derivable_continuous_pt; eexists;
      [apply derivable_pt_lim_id | now apply derivable_pt_lim_ln].
Qed.

Lemma power_continuous_at_zero y : y > 0 -> continuity_pt (fun x => power x y) 0.
Proof.
  intro Y. apply continuous_by_bounds. intros e E. exists (exp (ln e / y)). split; [apply exp_pos|].
  assert (Small : forall x, 0 < x < exp (ln e / y) -> 0 < Rpower x y < e).
  { intros x [P X]. split; [apply exp_pos|]. rewrite <- (exp_ln e E). apply exp_increasing.
    apply ln_increasing in X; auto. rewrite ln_exp in X.
    replace (ln e) with (y * (ln e / y)) by (field; lra). nra. }
  intros x X. rewrite power_zero by lra. unfold power. destruct (Rlt_dec 0 x); [specialize (Small x); lra|].
  destruct (Req_EM_T x 0); [destruct (Req_EM_T y 0); lra|].
  pose proof (COS_bound (PI * y)). assert (0 < Rpower (- x) y < e) by (apply Small; lra). nra.
Qed.

Lemma asin_derivative x : -1 < x < 1 -> derivable_pt_lim asin x (1 / sqrt (1 - x * x)).
Proof. intro H. eapply derive_pt_eq_1, (derive_pt_asin x H). Qed.

Lemma asin_continuous x : -1 <= x <= 1 -> continuity_pt asin x.
Proof.
  assert (Top : forall e, e > 0 -> exists d, d > 0 /\ forall y, 1 - d < y -> PI / 2 - e < asin y).
  { intros e E. pose proof PI_RGT_0. set (a := Rmax 0 (PI / 2 - e)).
    assert (0 <= a /\ PI / 2 - e <= a /\ a < PI / 2) by (unfold a, Rmax; destruct (Rle_dec _ _); lra).
    assert (sin a < 1) by (rewrite <- sin_PI2; apply sin_increasing_1; lra). pose proof (SIN_bound a).
    exists (1 - sin a). split; [lra|]. intros y Y. destruct (Rle_dec y 1).
    - pose proof (asin_increasing (sin a) y) as I. rewrite asin_sin in I; lra.
    - unfold asin. destruct (Rle_dec y (-1)), (Rle_dec 1 y); lra. }
  intros [[L| <-] [U|U]]; [apply derivable_continuous_pt; eexists; now apply asin_derivative | subst | | lra];
    apply continuous_by_bounds; intros e E; destruct (Top e E) as (d & D & B); exists d; split; auto;
    intros y Y; pose proof (asin_bound y).
  - specialize (B y). rewrite asin_1. lra.
  - specialize (B (- y)). change (-1) with (- (1)). rewrite asin_opp, asin_1 in *. lra.
Qed.
