(** What proofs may cite about each function. stass_sym/export/laws.py lists the same laws. *)

From Coq Require Import Psatz.
From Stass Require Import Syntax Functions.

Ltac start := intros env H; meaning.

(** * Values *)

Lemma argument_is_true f x y : entails (x = y) (Op1 f x = Op1 f y).
Proof. start. congruence. Qed.
Definition argument_is f x y := law (argument_is_true f x y).

Lemma held_true x : entails Top (x = Op1 Hold x).
Proof. now start. Qed.
Definition held x := law (held_true x).

Lemma if_yes_true r a b x y : entails (Cmp r a b) (If r a b x y = x).
Proof. start. now apply choose_yes. Qed.
Definition if_yes r a b x y := law (if_yes_true r a b x y).

Lemma if_no_true r a b x y : entails (Cmp (opposite r) a b) (If r a b x y = y).
Proof. start. now apply choose_no. Qed.
Definition if_no r a b x y := law (if_no_true r a b x y).

Lemma abs_plus_true x y : entails (y >= 0 /\ y = x) (Op1 Abs x = y).
Proof. start. destruct H as [Y <-]. now apply Rabs_right. Qed.
Definition abs_plus x y := law (abs_plus_true x y).

Lemma abs_minus_true x y : entails (y >= 0 /\ y = - x) (Op1 Abs x = y).
Proof. start. rewrite Rabs_left1; lra. Qed.
Definition abs_minus x y := law (abs_minus_true x y).

Lemma abs_is_true x y : entails (y >= 0 /\ y ^ 2 = x ^ 2) (Op1 Abs x = y).
Proof.
  start. destruct H as [Y E]. apply (pow_injective 2); auto using Rle_ge, Rabs_pos. now rewrite E, pow2_abs.
Qed.
Definition abs_is x y := law (abs_is_true x y).

Lemma abs_squared_true x : entails Top (Op1 Abs x ^ 2 = x ^ 2).
Proof. start. apply pow2_abs. Qed.
Definition abs_squared x := law (abs_squared_true x).

Ltac branches :=
  unfold same_sign, Rmin, Rmax, Rabs; repeat destruct (Rle_dec _ _); try destruct (Rcase_abs _); lra.

Lemma min_is_true x y : entails Top (Op2 Min x y = (x + y - Op1 Abs (x - y)) / 2).
Proof. start. branches. Qed.
Definition min_is x y := law (min_is_true x y).

Lemma max_is_true x y : entails Top (Op2 Max x y = (x + y + Op1 Abs (x - y)) / 2).
Proof. start. branches. Qed.
Definition max_is x y := law (max_is_true x y).

Lemma root_raised_true q x : entails (x >= 0) (Op1 (Root q) x ^ q = x).
Proof. start. now apply root_spec. Qed.
Definition root_raised q x := law (root_raised_true q x).

Lemma root_is_true q x y : entails (x >= 0 /\ y >= 0 /\ Op1 Abs x = y ^ q) (Op1 (Root q) x = y).
Proof.
  start. destruct H as (X & Y & E). rewrite Rabs_right in E by assumption.
  destruct (root_spec q _ X). apply (pow_injective q); congruence || auto.
Qed.
Definition root_is q x y := law (root_is_true q x y).

Lemma exp_is_true x y : entails (y > 0 /\ Op1 Ln y = x) (Op1 Exp x = y).
Proof. start. destruct H as [Y <-]. now apply exp_ln. Qed.
Definition exp_is x y := law (exp_is_true x y).

Lemma power_is_true x y : entails (x > 0) (Op2 Power x y = Op1 Exp (y * Op1 Ln x)).
Proof. start. now apply power_positive. Qed.
Definition power_is x y := law (power_is_true x y).

Lemma zero_raised_true x y : entails (x = 0) (Op2 Power x y = If Eq y 0 1 0).
Proof. start. rewrite H. unfold power. simpl. destruct (Rlt_dec 0 0), (Req_EM_T 0 0); lra. Qed.
Definition zero_raised x y := law (zero_raised_true x y).

(** * Logarithms of products *)

(** The logarithm of a term as a sum, and the factors that must not be negative for that. *)
Fixpoint spread t : term :=
  match t with
  | 1 => 0
  | Op2 (Mul | MulOn) a b => spread a + spread b
  | a / b => spread a - spread b
  | a ^ k => Num (Zpos k) * spread a
  | Op1 (Root q) a => spread a / Num (Zpos q)
  | Op1 Exp a => a
  | _ => Op1 Ln t
  end%S.

Fixpoint sizes t : formula :=
  match t with
  | Op2 (Mul | MulOn | Div) a b => sizes a /\ sizes b
  | Op1 (Pow _ | Root _) a => sizes a
  | 1 | Op1 Exp _ => Top
  | _ => t >= 0
  end%S.

Lemma spread_sound env t :
  holds env (sizes t) -> value env t = 0 \/ value env t > 0 /\ ln (value env t) = value env (spread t).
Proof.
  assert (Plain : forall x, x >= 0 -> x = 0 \/ x > 0 /\ ln x = ln x) by (intros; lra).
  induction t as [|z| |f a A|g a A b B|]; try apply Plain.
  - destruct z as [|[]|]; try apply Plain. simpl. rewrite ln_1. lra.
  - destruct f; try apply Plain; cbn [sizes spread]; meaning; intro H.
    + destruct (A H) as [->|[P <-]]; [left; apply pow_zero | right].
      rewrite ln_pow, index_nat; auto using pow_lt. split; auto. now apply pow_lt.
    + destruct (A H) as [->|[P <-]]; [left; apply root_zero | right].
      rewrite root_positive, ln_exp by assumption. split; [apply exp_pos | lra].
    + right. split; [apply exp_pos | apply ln_exp].
  - destruct g; try apply Plain; cbn [sizes spread]; meaning; intros [Ha Hb]; unfold Rdiv;
      (destruct (A Ha) as [->|[P <-]]; [lra|]); (destruct (B Hb) as [->|[Q <-]]; [rewrite ?Rinv_0; lra|]);
      pose proof (Rinv_0_lt_compat _ Q); right; rewrite ln_mult, ?ln_Rinv by assumption; split; nra.
Qed.

Lemma ln_spread env y t :
  value env y > 0 -> Rabs (value env y) = value env t -> holds env (sizes t) ->
    ln (value env y) = value env (spread t).
Proof.
  intros Y E S. rewrite Rabs_right in E by lra. rewrite E in *. destruct (spread_sound env t S); lra.
Qed.

Lemma ln_is_true y t : entails (y > 0 /\ Op1 Abs y = t /\ sizes t) (Op1 Ln y = spread t).
Proof. start. now apply ln_spread. Qed.
Definition ln_is y t := law (ln_is_true y t).

Lemma xlogy_is_true x y t :
  entails ((x = 0 \/ y > 0) /\ Op1 Abs y = t /\ sizes t) (Op2 XLogY x y = x * spread t).
Proof. start. unfold xlogy. destruct H as ([->|] & ? & ?); [ring | f_equal; now apply ln_spread]. Qed.
Definition xlogy_is x y t := law (xlogy_is_true x y t).

Lemma xlogy_zero_true x y : entails (x = 0) (Op2 XLogY x y = 0).
Proof. start. rewrite H. apply Rmult_0_l. Qed.
Definition xlogy_zero x y := law (xlogy_zero_true x y).

(** * Angles *)

Definition is_odd f := match f with Sin | Asin | Atan => true | _ => false end.

Lemma odd_true f x y : is_odd f = true -> entails (x = - y) (Op1 f x = - Op1 f y).
Proof.
  intro O. start. rewrite H. destruct f; try easy; [apply sin_neg | apply asin_opp | apply atan_opp].
Qed.
Definition odd f x y := provided _ (odd_true f x y).

Lemma cos_is_true x : entails Top (Op1 Cos x = Op1 Sin (Pi / 2 - x)).
Proof. start. symmetry. apply sin_shift. Qed.
Definition cos_is x := law (cos_is_true x).

Lemma acos_is_true x : entails Top (Op1 Acos x = Pi / 2 - Op1 Asin x).
Proof. start. apply acos_complement. Qed.
Definition acos_is x := law (acos_is_true x).

Lemma atan_reciprocal_true x : entails (x > 0) (Op1 Atan x = Pi / 2 - Op1 Atan (1 / x)).
Proof. start. unfold Rdiv at 2. rewrite Rmult_1_l, atan_inv by assumption. ring. Qed.
Definition atan_reciprocal x := law (atan_reciprocal_true x).

Lemma asin_complement_true x :
  entails (x >= 0 /\ x <= 1) (Op1 Asin x = Pi / 2 - Op1 Asin (Op1 (Root 2) (1 - x * x))).
Proof.
  start. change (root 2 _) with (sqrt (1 - (value env x)²)). pose proof (asin_bound (value env x)).
  assert (0 <= asin (value env x)).
  { destruct H as [[P| ->] U]; rewrite <- asin_0 at 1; [left; apply asin_increasing|]; lra. }
  rewrite <- cos_asin, <- sin_shift, asin_sin; lra.
Qed.
Definition asin_complement x := law (asin_complement_true x).

(** The angle of k twelfths of pi, and four times the square of its sine where that is whole. *)
Definition angle k : term := Num k * Pi / Num 12.
Definition special : list (Z * Z) := [(0, 0); (2, 1); (3, 2); (4, 3); (6, 4)]%Z.
Definition is_special k s := existsb (fun '(j, r) => Z.eqb j k && Z.eqb r s) special.

Lemma special_sound k s : is_special k s = true ->
  let a := IZR k * PI / 12 in 0 <= a <= PI / 2 /\ 0 <= sin a /\ 4 * (sin a * sin a) = IZR s.
Proof.
  intros ([j r] & In & [->%Z.eqb_eq ->%Z.eqb_eq]%andb_prop)%existsb_exists a.
  pose proof PI_RGT_0. pose proof (sqrt_sqrt 2). pose proof (sqrt_sqrt 3). pose proof (sin_ge_0 a).
  enough (0 <= a <= PI / 2 /\ 4 * (sin a * sin a) = IZR s) by lra.
  destruct In as [[= <- <-]|[[= <- <-]|[[= <- <-]|[[= <- <-]|[[= <- <-]|[]]]]]]; (split; [unfold a; lra|]).
  - replace a with 0 by (unfold a; lra). rewrite sin_0. lra.
  - replace a with (PI / 6) by (unfold a; lra). rewrite sin_PI6. lra.
  - replace a with (PI / 4) by (unfold a; lra). rewrite sin_PI4. field_simplify_eq; nra.
  - replace a with (PI / 3) by (unfold a; lra). rewrite sin_PI3. lra.
  - replace a with (PI / 2) by (unfold a; lra). rewrite sin_PI2. lra.
Qed.

Lemma special_sine_true k s x : is_special k s = true ->
  entails (x >= 0 /\ Num 4 * (x * x) = Num s) (Op1 Sin (angle k) = x /\ Op1 Asin x = angle k).
Proof.
  intros (A & P & S)%special_sound. unfold angle. start.
  replace (value env x) with (sin (IZR k * PI / 12)) by nra. split; [easy | apply asin_sin; lra].
Qed.
Definition special_sine k s x := provided _ (special_sine_true k s x).

Lemma special_tangent_true k s x : is_special k s = true ->
  entails (x >= 0 /\ Num 4 * (x * x) = Num s * (1 + x * x)) (Op1 Atan x = angle k).
Proof.
  intros (A & P & S)%special_sound. unfold angle. start. revert H A P S.
  generalize (IZR k * PI / 12) (value env x). intros a t H A P S. pose proof (atan_bound t).
  rewrite <- (asin_sin (atan t)), <- (asin_sin a), sin_atan by lra. f_equal.
  assert (R : 0 < 1 + t²) by (unfold Rsqr; nra). pose proof (sqrt_lt_R0 _ R).
  apply (Rmult_eq_reg_r (sqrt (1 + t²))); [|lra]. field_simplify; [|lra].
  apply Rsqr_inj; [lra | nra |]. rewrite Rsqr_mult, Rsqr_sqrt by lra. unfold Rsqr. nra.
Qed.
Definition special_tangent k s x := provided _ (special_tangent_true k s x).

(** * Signs and order *)

(** Where an increasing function is not known to be so. *)
Definition outside f x : formula :=
  match f with
  | Pow (xI _) | Exp | Atan => Bottom
  | Root _ => x < 0
  | Ln => x <= 0
  | Asin => x < - (1) \/ x > 1
  | _ => Top
  end%S.

Lemma increasing_true f x y : entails Top (outside f x \/ outside f y \/ Same (Op1 f x - Op1 f y) (x - y)).
Proof.
  start. destruct (Classical_Prop.classic (holds env (outside f x))); [tauto | right].
  destruct (Classical_Prop.classic (holds env (outside f y))); [tauto | right].
  destruct f as [|[]| | | | | | | | | |]; cbn [outside] in *; try tauto; try (now meaning);
    apply (same_sign_increasing (apply1 _)); meaning; intro;
    auto using odd_increasing, exp_increasing, atan_increasing;
    (apply root_increasing || apply ln_increasing || apply asin_increasing); lra.
Qed.
Definition increasing f x y := law (increasing_true f x y).

Definition sign_fact t : formula :=
  match t with
  | Pi => t > 0
  | Op1 Exp _ => t > 0
  | Op1 Abs x => Same t (x ^ 2)
  | Op1 (Root _ as f) x | Op1 (Asin as f) x | Op1 (Atan as f) x => outside f x \/ Same t x
  | Op1 Ln x => x <= 0 \/ Same t (x - 1)
  | Op1 Sin x => (x < - Pi \/ x > Pi \/ Same t (x * (Pi - x) * (Pi + x))) /\ t >= - (1) /\ t <= 1
  | Op2 Min x y => x <= y /\ Same t x \/ x >= y /\ Same t y
  | Op2 Max x y => x >= y /\ Same t x \/ x <= y /\ Same t y
  | _ => Top
  end%S.

Lemma sign_of_true t : entails Top (sign_fact t).
Proof.
  intros env _. assert (Zero : forall f x, apply1 f 0 = 0 -> ~ holds env (outside f 0) ->
    holds env (outside f x \/ Same (Op1 f x) x)).
  { intros f x Z O. pose proof (increasing_true f x 0 env I) as S. meaning.
    rewrite Z, Ropp_0, !Rplus_0_r in S. tauto. }
  destruct t as [| | |[] x|[] x y|]; try exact I; cbn [sign_fact];
    try (apply Zero; [apply root_zero || apply asin_0 || apply atan_0 | simpl; lra]); meaning.
  - apply PI_RGT_0.
  - unfold same_sign, Rabs. simpl. destruct (Rcase_abs _); repeat split; intro; nra.
  - pose proof (increasing_true Ln x 1 env I) as S. simpl in S. rewrite ln_1, Ropp_0, Rplus_0_r in S.
    destruct S as [|[|]]; auto. lra.
  - apply exp_pos.
  - generalize (value env x). intro a. split; [|pose proof (SIN_bound a); lra].
    pose proof PI_RGT_0. unfold same_sign.
    destruct (Rtotal_order a (- PI)) as [|[->|]]; [lra | rewrite sin_neg, sin_PI; lra|].
    destruct (Rtotal_order a PI) as [|[->|]]; [|rewrite sin_PI; lra | lra].
    assert (0 < (PI + - a) * (PI + a)) by nra. right. right. rewrite Rmult_assoc.
    destruct (Rtotal_order a 0) as [|[->|]];
      [pose proof (sin_lt_0_var a) | rewrite sin_0 | pose proof (sin_gt_0 a)];
      repeat split; intro; nra.
  - branches.
  - branches.
Qed.
Definition sign_of t := law (sign_of_true t).

(** * Whole numbers *)

Fixpoint whole_parts t : formula :=
  match t with
  | Num _ => Top
  | Op1 (Neg | Pow _) a => whole_parts a
  | Op2 (Add | AddOn | Mul | MulOn) a b => whole_parts a /\ whole_parts b
  | _ => Whole t
  end%S.

Lemma whole_is_true x t : entails (x = t /\ whole_parts t) (Whole x).
Proof.
  start. destruct H as [-> H].
  induction t as [|z| |[] a A|[] a A b B|]; auto; cbn [whole_parts] in H; meaning;
    try (destruct (A H) as [i ->]); try (destruct (A (proj1 H)) as [i ->], (B (proj2 H)) as [j ->]);
    rewrite <- ?opp_IZR, ?pow_IZR, <- ?plus_IZR, <- ?mult_IZR; now eexists.
Qed.
Definition whole_is x t := law (whole_is_true x t).

Lemma at_least_one_true x : entails (Whole x /\ x > 0) (x >= 1).
Proof. start. destruct H as [[z ->] P]. apply lt_IZR in P. apply IZR_ge. lia. Qed.
Definition at_least_one x := law (at_least_one_true x).

Lemma whole_sine_true x : entails (Whole x) (Op1 Sin (Pi * x) = 0).
Proof. start. destruct H as [z ->]. apply sin_eq_0_1. exists z. ring. Qed.
Definition whole_sine x := law (whole_sine_true x).
