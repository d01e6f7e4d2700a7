(** Derivatives of terms, conditions for continuity, and the mean value theorem as a [theorem].
    stass_sym/export/slope.py computes the same terms. *)

From Coq Require Import Classical Psatz.
From Stass Require Import Syntax Functions Crowded.

Section Along.
  (** The variable that moves. *)
  Variable x : positive.

  Definition derivative1 f a da : term :=
    match f with
    | Neg => - da
    | Pow 1 => da
    | Pow k => Num (Zpos k) * a ^ Pos.pred k * da
    | Root q => If Eq a 0 0 (Op1 f a / (Num (Zpos q) * a) * da)
    | Abs => If Ge a 0 da (- da)
    | Ln => 1 / a * da
    | Exp => Op1 Exp a * da
    | Sin => Op1 Cos a * da
    | Cos => - Op1 Sin a * da
    | Asin => If Eq (a * a) 1 0 (1 / Op1 (Root 2) (1 - a * a) * da)
    | Acos => - If Eq (a * a) 1 0 (1 / Op1 (Root 2) (1 - a * a) * da)
    | Atan => 1 / (1 + a ^ 2) * da
    | Hold => da
    end%S.

  (** The first factors of a long product, as a product of their own. *)
  Definition alone t := match t with Op2 MulOn a b => (a * b)%S | _ => t end.

  Definition derivative2 g a b da db : term :=
    match g with
    | Add | AddOn => if occurs x a then if occurs x b then da + db else da else db
    | Mul | MulOn => if occurs x a then if occurs x b then da * b + alone a * db else da * b else alone a * db
    | Div => if occurs x b then (da * b - db * a) / b ^ 2 else da / b
    | Min => If Le a b da db
    | Max => If Ge a b da db
    | XLogY => If Eq a 0 0 (da * Op1 Ln b + a * (1 / b * db))
    | Power => If Eq a 0 0 (Op2 Power a b * (db * Op1 Ln a + b * (1 / a * da)))
    end%S.

  Fixpoint derivative t : term :=
    if occurs x t then
      match t with
      | Op1 f a => derivative1 f a (derivative a)
      | Op2 g a b => derivative2 g a b (derivative a) (derivative b)
      | If r a b yes no => If r a b (derivative yes) (derivative no)
      | _ => 1
      end%S
    else 0%S.

  Definition condition1 f a : formula :=
    match f with Root _ => a >= 0 | Ln => a > 0 | Asin | Acos => a >= - (1) /\ a <= 1 | _ => Top end%S.

  Definition condition2 g a b : formula :=
    match g with
    | Div => b <> 0
    | XLogY => if same_term a b then a >= 0 else if occurs x a then b > 0 else a = 0 \/ b > 0
    | Power => if occurs x b then a > 0 else a > 0 \/ a = 0 /\ b > 0
    | _ => Top
    end%S.

  (** Enough for a term to be continuous at a point. At the boundary of a guard, the branches must meet. *)
  Fixpoint continuity t : formula :=
    if occurs x t then
      match t with
      | Op1 f a => continuity a /\ condition1 f a
      | Op2 g a b => continuity a /\ continuity b /\ condition2 g a b
      | If r a b yes no =>
          continuity a /\ continuity b /\
          (Cmp (opposite r) a b \/ continuity yes) /\ (Cmp r a b \/ continuity no) /\
          (if occurs x a ||| occurs x b then a <> b \/ continuity yes /\ continuity no /\ yes = no else Top)
      | _ => Top
      end%S
    else Top.

  Variable env : positive -> R.
  Definition along t v := value (update env x v) t.
  Definition holds_at p v := holds (update env x v) p.

  Lemma along_fixed t v : occurs x t = false -> along t v = value env t.
  Proof. apply value_fresh. Qed.

  (** * Continuity *)

  Lemma continuous_near f g v :
    continuity_pt g v -> (exists d, d > 0 /\ forall w, v - d < w < v + d -> g w = f w) -> continuity_pt f v.
  Proof.
    intros G (d & D & E). apply (continuity_pt_locally_ext g f d); auto.
    intros w W%Rabs_def2. apply E. lra.
  Qed.

  Lemma continuous_same f g v : continuity_pt g v -> (forall w, g w = f w) -> continuity_pt f v.
  Proof. intros G E. apply (continuous_near f g v G). exists 1. auto with real. Qed.

  Lemma continuous_constant c v : continuity_pt (fun _ => c) v.
  Proof. now apply continuity_pt_const. Qed.

  Lemma continuous_of_derivative f v d : derivable_pt_lim f v d -> continuity_pt f v.
  Proof. intro. apply derivable_continuous_pt. now exists d. Qed.

  Lemma continuous_either f g h v :
    continuity_pt g v -> continuity_pt h v -> g v = h v -> (forall w, f w = g w \/ f w = h w) ->
      continuity_pt f v.
  Proof.
    intros G H E F. apply continuous_by_bounds. intros e P.
    destruct (bounds_of_continuous g v e G P) as (c & C & Gc), (bounds_of_continuous h v e H P)
      as (d & D & Hd).
    exists (Rmin c d). split; [now apply Rmin_pos|]. intros w W. pose proof (Rmin_l c d).
    pose proof (Rmin_r c d).
    specialize (Gc w). specialize (Hd w). destruct (F v), (F w); lra.
  Qed.

  Lemma stays r f g v : continuity_pt f v -> continuity_pt g v -> f v <> g v -> compare r (f v) (g v) ->
    exists d, d > 0 /\ forall w, v - d < w < v + d -> compare r (f w) (g w).
  Proof.
    intros F G N H. destruct (bounds_of_continuous (fun w => f w - g w) v (Rabs (f v - g v))) as (d & D & B).
    - now apply continuity_pt_minus.
    - apply Rabs_pos_lt. lra.
    - exists d. split; auto. intros w W%B. unfold Rabs in W. destruct (Rcase_abs _), r; meaning; lra.
  Qed.

  Lemma continuous_choice r a b yes no v :
    continuity_pt a v -> continuity_pt b v ->
    compare (opposite r) (a v) (b v) \/ continuity_pt yes v -> compare r (a v) (b v) \/ continuity_pt no v ->
    a v <> b v \/ continuity_pt yes v /\ continuity_pt no v /\ yes v = no v ->
    continuity_pt (fun w => choose r (a w) (b w) (yes w) (no w)) v.
  Proof.
    intros A B Y N [Apart|(Y' & N' & E)].
    - pose proof (not_both r (a v) (b v)).
      destruct (either r (a v) (b v)) as [G|G]; destruct (stays _ a b v A B Apart G) as (d & D & Near);
        [apply (continuous_near _ yes) | apply (continuous_near _ no)]; try tauto;
        exists d; split; auto; intros; symmetry; auto using choose_yes, choose_no.
    - apply (continuous_either _ yes no); auto. intro w.
      destruct (either r (a w) (b w)); auto using choose_yes, choose_no.
  Qed.

  Lemma continuous_power a b v :
    continuity_pt a v -> continuity_pt b v -> a v > 0 -> continuity_pt (fun w => power (a w) (b w)) v.
  Proof.
    intros A B P. apply (continuous_near _ (fun w => exp (b w * ln (a w)))).
    - apply (continuity_pt_comp _ exp); [|eapply continuous_of_derivative, derivable_pt_lim_exp].
      apply continuity_pt_mult, (continuity_pt_comp a ln); auto.
      now eapply continuous_of_derivative, derivable_pt_lim_ln.
    - destruct (stays Gt a _ v A (continuous_constant 0 v)) as (d & D & Near); auto; [lra|].
      exists d. split; auto. intros. symmetry. now apply power_positive, Near.
  Qed.

  Lemma continuous1 f a v : holds_at (condition1 f a) v -> continuity_pt (apply1 f) (along a v).
  Proof.
    pose proof (derivable_continuous_pt _ _ (derivable_pt_id (along a v))) as Id.
    unfold holds_at. destruct f; simpl; fold (along a v); intro H; unfold apply1;
      eauto using continuous_of_derivative, derivable_pt_lim_pow, derivable_pt_lim_ln, derivable_pt_lim_exp,
        derivable_pt_lim_sin, derivable_pt_lim_cos, derivable_pt_lim_atan, asin_continuous.
    - now apply continuity_pt_opp.
    - unfold root. destruct (Pos.eqb q 2); [apply continuity_pt_sqrt; lra|]. destruct H as [H| ->].
      + apply continuous_power; auto using continuous_constant.
      + apply power_continuous_at_zero, share_positive.
    - apply Rcontinuity_abs.
    - apply asin_continuous. lra.
    - apply (continuous_same _ (fun y => PI / 2 - asin y)); [|intro; now rewrite acos_complement].
      apply continuity_pt_minus; [apply continuous_constant | apply asin_continuous; lra].
  Qed.

  Lemma continuous2 g a b v : continuity_pt (along a) v -> continuity_pt (along b) v ->
    holds_at (condition2 g a b) v -> continuity_pt (along (Op2 g a b)) v.
  Proof.
    intros A B H. change (continuity_pt (fun w => apply2 g (along a w) (along b w)) v).
    assert (Log : along b v > 0 -> continuity_pt (fun w => xlogy (along a w) (along b w)) v).
    { intro P. apply continuity_pt_mult, (continuity_pt_comp _ ln), (continuous1 Ln); auto. }
    destruct g; cbn [apply2 condition2] in *;
      try (now apply continuity_pt_plus); try (now apply continuity_pt_mult);
        try (now apply continuity_pt_div).
    - apply (continuous_choice Le); auto. destruct (Req_dec (along a v) (along b v)); auto.
    - apply (continuous_choice Le); auto. destruct (Req_dec (along a v) (along b v)); auto.
    - destruct (same_term a b) eqn:E; [|destruct (occurs x a) eqn:O; [|destruct H as [H|]]]; auto.
      + apply same_term_eq in E as <-. apply (continuity_pt_comp _ (fun y => y * ln y)); auto.
        destruct (entropy_continuous (along a v)); auto. now destruct (Rge_not_lt _ _ H).
      + apply (continuous_same _ _ _ (continuous_constant 0 v)). intro w. change (along a v = 0) in H.
        rewrite along_fixed in * by assumption. rewrite H. symmetry. apply Rmult_0_l.
    - destruct (occurs x b) eqn:O; [|destruct H as [|[Z P]]]; try now apply continuous_power.
      change (along a v = 0) in Z. change (along b v > 0) in P. rewrite along_fixed in P by assumption.
      apply (continuous_same _ (fun w => power (along a w) (value env b)));
        [|intro; now rewrite (along_fixed b)].
      apply (continuity_pt_comp _ (fun y => power y _)); auto. rewrite Z. now apply power_continuous_at_zero.
  Qed.

  Lemma continuity_sound v t : holds_at (continuity t) v -> continuity_pt (along t) v.
  Proof.
    induction t as [y| | |f a A|g a A b B|r a A b B yes Y no N]; cbn [continuity];
      (destruct (occurs x _) eqn:O;
        [|intros _; eapply continuous_same;
          [apply continuous_constant | intro; symmetry; now apply along_fixed]]);
      try easy.
    - intros _. unfold along, update. simpl in *. rewrite O. apply derivable_continuous_pt, derivable_pt_id.
    - intros [Ha H]. apply (continuity_pt_comp (along a) (apply1 f)); auto using continuous1.
    - intros (Ha & Hb & H). auto using continuous2.
    - intros (Ha & Hb & Hy & Hn & H).
      change (continuity_pt (fun w => choose r (along a w) (along b w) (along yes w) (along no w)) v).
      clear O. destruct (occurs x a ||| occurs x b) eqn:O.
      + unfold holds_at in *. meaning. apply continuous_choice; unfold along in *; tauto.
      + absent. pose proof (not_both r (along a v) (along b v)).
        destruct (either r (along a v) (along b v)) as [G|G];
          [apply (continuous_same _ (along yes)) | apply (continuous_same _ (along no))];
          try (unfold holds_at, along in *; meaning; tauto); intro w; symmetry;
          rewrite (along_fixed a), (along_fixed b) in * by assumption; auto using choose_yes, choose_no.
  Qed.

  (** * Derivatives, on a crowded set *)

  Definition has_slope C f d := exists D, crowded D /\ inside D C /\ slope_on D f d.

  Lemma slope_same C f d f' d' :
    slope_on C f d -> (forall v, C v -> f v = f' v /\ d v = d' v) -> slope_on C f' d'.
  Proof. intros [F S] E. exists F. intros v V. destruct (E v V) as [<- <-]. auto. Qed.

  Lemma slope_inside C D f d : inside D C -> slope_on C f d -> slope_on D f d.
  Proof. intros I [F S]. exists F. auto. Qed.

  Lemma slope_constant (C : R -> Prop) f c : (forall v, C v -> f v = c) -> slope_on C f (fun _ => 0).
  Proof. exists (fun _ => c). split; [symmetry; auto | apply derivable_pt_lim_const]. Qed.

  Lemma slope_chain g g' C f d : slope_on C f d -> (forall v, C v -> derivable_pt_lim g (f v) (g' (f v))) ->
    slope_on C (fun v => g (f v)) (fun v => g' (f v) * d v).
  Proof.
    intros [F S] G. exists (fun v => g (F v)). intros v V. specialize (G v V). destruct (S v V) as [E D].
    rewrite <- E in *. split; auto. now apply (derivable_pt_lim_comp F g).
  Qed.

  Lemma slope_plus C f d g e :
    slope_on C f d -> slope_on C g e -> slope_on C (fun v => f v + g v) (fun v => d v + e v).
  Proof.
    intros [F S] [G T]. exists (fun v => F v + G v). intros v V. destruct (S v V) as [<-], (T v V) as [<-].
    split; auto. now apply derivable_pt_lim_plus.
  Qed.

  Lemma slope_times C f d g e :
    slope_on C f d -> slope_on C g e -> slope_on C (fun v => f v * g v) (fun v => d v * g v + f v * e v).
  Proof.
    intros [F S] [G T]. exists (fun v => F v * G v). intros v V. destruct (S v V) as [<-], (T v V) as [<-].
    split; auto. now apply derivable_pt_lim_mult.
  Qed.

  Lemma slope_over C f d g e : slope_on C f d -> slope_on C g e -> (forall v, C v -> g v <> 0) ->
    slope_on C (fun v => f v / g v) (fun v => (d v * g v - e v * f v) / (g v)²).
  Proof.
    intros [F S] [G T] N. exists (fun v => F v / G v). intros v V. specialize (N v V).
    destruct (S v V) as [<-], (T v V) as [E]. rewrite <- E in *. split; auto. now apply derivable_pt_lim_div.
  Qed.

  Lemma slope_opp C f d : slope_on C f d -> slope_on C (fun v => - f v) (fun v => - d v).
  Proof.
    intros [F S]. exists (fun v => - F v). intros v V. destruct (S v V) as [<-].
    split; auto. now apply derivable_pt_lim_opp.
  Qed.

  Lemma slope_ln C f d : slope_on C f d -> (forall v, C v -> f v > 0) ->
    slope_on C (fun v => ln (f v)) (fun v => 1 / f v * d v).
  Proof.
    intros S P. apply (slope_chain ln (fun y => 1 / y)); auto. intros v V%P.
    unfold Rdiv. rewrite Rmult_1_l. now apply derivable_pt_lim_ln.
  Qed.

  Lemma slope_exp C f d : slope_on C f d -> slope_on C (fun v => exp (f v)) (fun v => exp (f v) * d v).
  Proof. intro S. apply (slope_chain exp exp); auto using derivable_pt_lim_exp. Qed.

  Lemma slope_here C f d : crowded C -> slope_on C f d -> has_slope C f d.
  Proof. exists C. now repeat split; try apply H. Qed.

  Lemma slope_after C D f d : inside D C -> has_slope D f d -> has_slope C f d.
  Proof. intros I (E & Cr & J & S). exists E. unfold inside in *. auto. Qed.

  (** Thin the set until a comparison is settled on it. *)
  Lemma slope_cases r a b C f d : crowded C ->
    (forall D, crowded D -> inside D C -> inside D (holds_at (Cmp r a b)) -> has_slope D f d) ->
    (forall D, crowded D -> inside D C -> inside D (holds_at (Cmp (opposite r) a b)) -> has_slope D f d) ->
    has_slope C f d.
  Proof.
    intros Cr Y N. destruct (thinned C (holds_at (Cmp r a b)) Cr) as (D & Dr & I & [H|H]);
      apply (slope_after C D); auto. apply N; auto. intros v V%H.
      now destruct (either r (along a v) (along b v)).
  Qed.

  (** Split on a comparison, and restrict what is known to the smaller set. *)
  Ltac cases r a b :=
    apply (slope_cases r a b); [assumption | ..]; intros D Dr In G; apply slope_here; try assumption;
    repeat match goal with S : slope_on _ _ _ |- _ => apply (slope_inside _ D _ _ In) in S end.

  (** Compare with a function whose slope is known, at a point v of the set. *)
  Ltac like S :=
    eapply slope_same; [apply S|]; cbv beta; intros v V;
    repeat match goal with
    | H : inside ?D _, V : ?D v |- _ => let F := fresh in pose proof (H v V) as F; clear H
    end;
    unfold along, holds_at in *; cbn [derivative1 derivative2 condition1] in *; meaning.

  Lemma slope_asin C a da :
    crowded C -> slope_on C (along a) (along da) -> inside C (holds_at (condition1 Asin a)) ->
    has_slope C (along (Op1 Asin a)) (along (derivative1 Asin a da)).
  Proof.
    intros Cr S H. apply (slope_cases Eq (a * a) 1); auto; intros E Er EC Edge.
    - cases Ge a 0%S.
      + assert (T : slope_on D (fun _ => asin 1) (fun _ => 0)) by now eapply slope_constant.
        like T. rewrite choose_yes by assumption. split; auto. f_equal. nra.
      + assert (T : slope_on D (fun _ => asin (-1)) (fun _ => 0)) by now eapply slope_constant.
        like T. rewrite choose_yes by assumption. split; auto. f_equal. nra.
    - apply slope_here; auto.
      apply (slope_inside _ _ _ _ EC), (slope_chain asin (fun y => 1 / sqrt (1 - y * y))) in S.
      + like S. now rewrite choose_no.
      + intros v V. specialize (H v (EC v V)). specialize (Edge v V). unfold holds_at, along in *. simpl in *.
        apply asin_derivative. split; nra.
  Qed.

  Lemma slope1 f C a da :
    crowded C -> slope_on C (along a) (along da) -> inside C (holds_at (condition1 f a)) ->
    has_slope C (along (Op1 f a)) (along (derivative1 f a da)).
  Proof.
    intros Cr S H. destruct f; try (now apply slope_asin).
    - now apply slope_here, slope_opp.
    - apply slope_here; auto.
      apply (slope_chain (fun y => y ^ Pos.to_nat k)
        (fun y => INR (Pos.to_nat k) * y ^ pred (Pos.to_nat k))) in S;
        auto using derivable_pt_lim_pow.
      like S. rewrite index_nat. split; auto.
      destruct k; meaning; rewrite ?Pos2Nat.inj_pred by easy; auto. simpl. ring.
    - cases Eq a 0%S.
      + like (slope_constant D (fun _ => 0) 0 (fun _ _ => eq_refl)). rewrite choose_yes by assumption.
        replace (value _ a) with 0. now rewrite root_zero.
      + assert (P : forall v, D v -> along a v > 0)
          by (intros v V; destruct (H v (In v V)); [|destruct (G v V)]; auto).
        pose proof (slope_constant D (fun _ => 1 / IZR (Zpos q)) _ (fun _ _ => eq_refl)) as Share.
        like (slope_exp _ _ _ (slope_times _ _ _ _ _ Share (slope_ln _ _ _ S P))).
        specialize (P v V). pose proof (index_positive q).
        rewrite choose_no, root_positive by assumption. split; auto. field. lra.
    - cases Ge a 0%S.
      + like S. now rewrite choose_yes, Rabs_right.
      + like (slope_opp _ _ _ S). now rewrite choose_no, Rabs_left.
    - now apply slope_here, slope_ln.
    - now apply slope_here, slope_exp.
    - apply slope_here, (slope_chain sin cos); auto using derivable_pt_lim_sin.
    - apply slope_here, (slope_chain cos (fun y => - sin y)); auto using derivable_pt_lim_cos.
    - destruct (slope_asin C a da Cr S H) as (D & Dr & In & T). exists D. split; [|split]; auto.
      pose proof (slope_constant D (fun _ => PI / 2) _ (fun _ _ => eq_refl)) as Right.
      like (slope_plus _ _ _ _ _ Right (slope_opp _ _ _ T)).
      rewrite acos_complement. lra.
    - apply slope_here, (slope_chain atan (fun y => 1 / (1 + y ^ 2))); auto.
      intros. unfold Rdiv. rewrite Rmult_1_l. apply derivable_pt_lim_atan.
    - now apply slope_here.
  Qed.

  Lemma derivative_fixed t : occurs x t = false -> derivative t = 0%S.
  Proof. destruct t; cbn [derivative]; now intros ->. Qed.

  Lemma slope2 g C a b : crowded C ->
    slope_on C (along a) (along (derivative a)) -> slope_on C (along b) (along (derivative b)) ->
    inside C (holds_at (condition2 g a b)) ->
    has_slope C (along (Op2 g a b)) (along (derivative2 g a b (derivative a) (derivative b))).
  Proof.
    intros Cr S T H. pose proof (derivative_fixed a) as Fa. pose proof (derivative_fixed b) as Fb.
    assert (Alone : forall e, value e (alone a) = value e a) by now destruct a as [| | | |[]|].
    destruct g.
    1-2: apply slope_here; auto; like (slope_plus _ _ _ _ _ S T).
    3-4: apply slope_here; auto; like (slope_times _ _ _ _ _ S T).
    5: apply slope_here; auto; like (slope_over _ _ _ _ _ S T H).
    1-4: split; auto; destruct (occurs x a); [destruct (occurs x b); [|rewrite Fb] | rewrite Fa]; auto;
      simpl; rewrite ?Alone; ring.
    - split; auto. unfold Rsqr. destruct (occurs x b); [|rewrite Fb]; auto; simpl; now field.
    - cases Le a b; [like S; rewrite choose_yes, Rmin_left | like T; rewrite choose_no, Rmin_right];
        auto with real.
    - cases Ge a b; [like S; rewrite choose_yes, Rmax_left | like T; rewrite choose_no, Rmax_right];
        auto with real.
    - cases Eq a 0%S.
      + like (slope_constant D (fun _ => 0) 0 (fun _ _ => eq_refl)). rewrite choose_yes by assumption.
        replace (value _ a) with 0. unfold xlogy. lra.
      + assert (P : forall v, D v -> along b v > 0).
        { intros v V. specialize (H v (In v V)). specialize (G v V). unfold holds_at, along, condition2 in *.
          destruct (same_term a b) eqn:E; [apply same_term_eq in E as <-|destruct (occurs x a)]; meaning;
            lra. }
        like (slope_times _ _ _ _ _ S (slope_ln _ _ _ T P)). now rewrite choose_no.
    - assert (Base : forall v, C v -> along a v > 0 \/ along a v = 0 /\ along b v > 0).
      { intros v V%H. unfold condition2 in V. destruct (occurs x b); [left|]; exact V. }
      cases Eq a 0%S.
      + like (slope_constant D (fun _ => 0) 0 (fun _ _ => eq_refl)). rewrite choose_yes by assumption.
        destruct (Base v) as [|[-> ?]]; auto; [lra|]. rewrite power_zero; lra.
      + assert (P : forall v, D v -> along a v > 0)
          by (intros v V; destruct (Base v (In v V)) as [|[]]; [|destruct (G v V)]; auto).
        like (slope_exp _ _ _ (slope_times _ _ _ _ _ T (slope_ln _ _ _ S P))).
        specialize (P v V). now rewrite choose_no, power_positive.
  Qed.

  Lemma derivative_sound t : forall C, crowded C -> inside C (holds_at (continuity t)) ->
    has_slope C (along t) (along (derivative t)).
  Proof.
    induction t as [y| | |f a A|g a A b B|r a _ b _ yes Y no N]; intros C Cr; cbn [continuity derivative];
      (destruct (occurs x _) eqn:O;
        [|intros _; eapply slope_here, slope_constant; auto; intros; now apply along_fixed]);
      try easy; intro H.
    - apply slope_here; auto. exists id. intros v _. unfold along, update. simpl in *. rewrite O.
      split; [easy | apply derivable_pt_lim_id].
    - destruct (A C Cr) as (D & Dr & DC & S); [intros v V; now apply H|].
      apply (slope_after C D), slope1; auto. intros v V. now apply H, DC.
    - destruct (A C Cr) as (D & Dr & DC & S); [intros v V; now apply H|].
      destruct (B D Dr) as (E & Er & ED & T); [intros v V; now apply H, DC|].
      apply (slope_after C D), (slope_after D E), slope2; eauto using slope_inside. intros v V.
      now apply H, DC, ED.
    - apply (slope_cases r a b); auto; intros D Dr DC G;
        [destruct (Y D Dr) as (E & Er & ED & S) | destruct (N D Dr) as (E & Er & ED & S)];
        try (intros v V; specialize (H v (DC v V)); specialize (G v V); unfold holds_at in *;
          cbn [holds] in *;
          pose proof (not_both r (value (update env x v) a) (value (update env x v) b)); tauto);
        apply (slope_after D E), slope_here; auto; like S; [now rewrite !choose_yes | now rewrite !choose_no].
  Qed.

  (** A term is either not 0 on a crowded set, or 0 all along it and so without slope. *)
  Definition typical e : formula := e <> 0 \/ derivative e = 0.

  Lemma typical_sound es : forall C, crowded C -> inside C (holds_at (all (map continuity es))) ->
    exists D, crowded D /\ inside D C /\ inside D (holds_at (all (map typical es))).
  Proof.
    induction es as [|e es IH]; intros C Cr H; [exists C; now repeat split; try apply Cr|].
    destruct (IH C Cr) as (B & Br & BC & Rest); [intros v V; now apply H|].
    destruct (derivative_sound e B Br) as (D & Dr & DB & S); [intros v V; now apply H, BC|].
    destruct (thinned D (fun v => along e v = 0) Dr) as (E & Er & ED & Z).
    exists E. split; [|split]; auto; intros v V; auto. split; [|now apply Rest, DB, ED].
    destruct Z as [Z|Z]; [right | left; now apply Z]. apply (slope_inside _ _ _ _ ED) in S.
    change (along (derivative e) v = 0). apply Rle_antisym.
    - apply (slope_not_positive E _ _ v Er S V). intros w W _. rewrite (Z v V), (Z w W). lra.
    - enough (- along (derivative e) v <= 0) by lra.
      apply (slope_not_positive E _ _ v Er (slope_opp _ _ _ S) V). intros w W _. rewrite (Z v V), (Z w W).
      lra.
  Qed.
End Along.

(** * The rule

    t compares at x = length and at x = 0 as its derivative does with 0. Two theorems speak of the points
    between: [smooth] that t is continuous there, and [sign] that the derivative has its sign wherever the
    [generic] terms are typical. Both may use [facts], which do not mention x. *)

Definition between x length facts : formula := Var x > 0 /\ length > Var x /\ facts.

Definition fits (t : theorem) p q := same_formula (premise t) p &&& same_formula (conclusion t) q.

Lemma fits_sound t p q : fits t p q = true -> entails p q.
Proof. intros [<-%same_formula_eq <-%same_formula_eq]%andb_prop. apply truth. Qed.

Lemma by_slope_sound r x t length generic facts smooth sign :
  negb (relation_beq r Ne) &&& negb (occurs x length) &&& negb (occurs_in x facts)
  &&& fits smooth (between x length facts) (all (map (continuity x) (t :: generic)))
  &&& fits sign (between x length facts /\ all (map (typical x) generic)) (Cmp r (derivative x t) 0) = true ->
  entails (length > 0 /\ on_terms (put x 0) (continuity x t) /\ on_terms (put x length) (continuity x t) /\
    facts)
    (Cmp r (put x length t) (put x 0 t)).
Proof.
  intros H env (L & Start & End & Facts).
  apply andb_prop in H as [H Sign%fits_sound]. apply andb_prop in H as [H Smooth%fits_sound].
  booleans. rewrite negb_true_iff in *. apply holds_put in Start, End. cbn [holds]. rewrite !value_put.
  assert (Between : forall v, 0 < v < value env length -> holds (update env x v) (between x length facts)).
  { intros v V. simpl. rewrite holds_fresh, value_fresh by assumption. unfold update.
    now rewrite Pos.eqb_refl. }
  apply (mean_value r (along x env t)); [now intros -> | exact L | |].
  - intros v [[| <-] [| ->]]; apply continuity_sound; auto. now apply Smooth, Between.
  - intros C Cr In.
    destruct (typical_sound x env generic C Cr) as (D & Dr & DC & Typical);
      [intros v V; now apply Smooth, Between, In|].
    destruct (derivative_sound x env t D Dr) as (E & Er & ED & S);
      [intros v V; now apply Smooth, Between, In, DC|].
    exists E, (along x env (derivative x t)). split; [|split; [|split]]; auto; intros v V; auto.
    apply Sign. split; [now apply Between, In, DC, ED | now apply Typical, ED].
Qed.

Definition by_slope r x t length generic facts smooth sign :=
  provided _ (by_slope_sound r x t length generic facts smooth sign).
