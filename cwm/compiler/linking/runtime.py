"""The LLVM code that every program has: its entry points, and what is quicker written by hand."""

from cwm.compiler.words import ARENA_BYTES, ITEM, LANES, LOW, MACHINE, MISSING, REGIONS, SHAPE

#: What `attempt` gives if it has answered; anything else is the code of a reason for giving up.
ANSWERED = -1
_FUEL = 1 << 20
_STEP = "i64 %context, i64 %source, i64 %action, i64 %target, i64 %answer, i64 %flags"

RUNTIME = f"""
@top = internal global i64 0
@fence = internal global i64 0
@fuel = internal global i64 0
@reason = internal global i64 0
@epoch = internal global i64 0

define internal fastcc i1 @resize(ptr %list, i64 %count) alwaysinline nounwind {{
  %roomAt = getelementptr inbounds i64, ptr %list, i64 2
  %room = load i64, ptr %roomAt, !tbaa !{SHAPE}
  %fits = icmp ule i64 %count, %room
  br i1 %fits, label %done, label %grow, !prof !0
grow:
  %grown = call fastcc i1 @grow(ptr %list, i64 %count)
  br i1 %grown, label %done, label %fail
done:
  store i64 %count, ptr %list, !tbaa !{SHAPE}
  ret i1 true
fail:
  ret i1 false
}}

define internal fastcc i1 @grow(ptr %list, i64 %count) cold noinline nounwind {{
  %sane = icmp ult i64 %count, {ARENA_BYTES}
  %twice = shl i64 %count, 1
  %room = add i64 %twice, 8
  %start = load i64, ptr @top, !tbaa !{MACHINE}
  %end = add i64 %start, %room
  %left = icmp ule i64 %end, {ARENA_BYTES // 8}
  %ok = and i1 %sane, %left
  br i1 %ok, label %move, label %fail
move:
  store i64 %end, ptr @top, !tbaa !{MACHINE}
  %new = getelementptr inbounds i64, ptr @arena, i64 %start
  %itemsAt = getelementptr inbounds i64, ptr %list, i64 1
  %roomAt = getelementptr inbounds i64, ptr %list, i64 2
  %old = load ptr, ptr %itemsAt, !tbaa !{SHAPE}
  %length = load i64, ptr %list, !tbaa !{SHAPE}
  %bytes = shl i64 %length, 3
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 %bytes, i1 false)
  store ptr %new, ptr %itemsAt, !tbaa !{SHAPE}
  store i64 %room, ptr %roomAt, !tbaa !{SHAPE}
  ret i1 true
fail:
  ret i1 false
}}

define internal fastcc i1 @admit(ptr %target, ptr %source, i64 %count, i64 %low, i64 %span) nounwind {{
entry:
  br label %test
test:
  %index = phi i64 [0, %entry], [%next, %copy]
  %done = icmp eq i64 %index, %count
  br i1 %done, label %end, label %copy
copy:
  %from = getelementptr inbounds i64, ptr %source, i64 %index
  %to = getelementptr inbounds i64, ptr %target, i64 %index
  %cell = load i64, ptr %from, !tbaa !{ITEM}
  store i64 %cell, ptr %to, !tbaa !{ITEM}
  %next = add i64 %index, 1
  %offset = sub i64 %cell, %low
  %ok = icmp ule i64 %offset, %span
  br i1 %ok, label %test, label %end
end:
  ret i1 %done
}}

; Up to 256 small ints are sorted without a branch, by counting the keys below each; others go to qsort.
define internal fastcc void @sort(ptr %words, i64 %count) noinline nounwind {{
entry:
  %keys = alloca [288 x i32], align 64
  %few = icmp ult i64 %count, 2
  br i1 %few, label %done, label %scan
scan:
  %i = phi i64 [0, %entry], [%nextI, %scan]
  %last = phi i64 [{LOW}, %entry], [%word, %scan]
  %bits = phi i64 [0, %entry], [%allBits, %scan]
  %mixed = phi i1 [false, %entry], [%anyMixed, %scan]
  %wordAt = getelementptr inbounds i64, ptr %words, i64 %i
  %word = load i64, ptr %wordAt
  %allBits = or i64 %bits, %word
  %falls = icmp slt i64 %word, %last
  %anyMixed = or i1 %mixed, %falls
  %place = and i64 %i, 255
  %shifted = shl i64 %word, 8
  %wide = or i64 %shifted, %place
  %key = trunc i64 %wide to i32
  %keyAt = getelementptr inbounds i32, ptr %keys, i64 %place
  store i32 %key, ptr %keyAt
  %nextI = add i64 %i, 1
  %scanned = icmp eq i64 %nextI, %count
  br i1 %scanned, label %judge, label %scan
judge:
  br i1 %anyMixed, label %choose, label %done
choose:
  %small = icmp ult i64 %allBits, {1 << 23}
  %short = icmp ule i64 %count, 256
  %easy = and i1 %small, %short
  br i1 %easy, label %pad, label %hard
hard:
  call void @qsort(ptr %words, i64 %count, i64 8, ptr @order)
  ret void
pad:
  %endAt = getelementptr inbounds i32, ptr %keys, i64 %count
  store <32 x i32> splat (i32 {2**31 - 1}), ptr %endAt, align 4
  br label %pick
pick:
  %j = phi i64 [0, %pad], [%nextJ, %put]
  %ownAt = getelementptr inbounds i32, ptr %keys, i64 %j
  %own = load i32, ptr %ownAt
  %lane = insertelement <32 x i32> poison, i32 %own, i64 0
  %owns = shufflevector <32 x i32> %lane, <32 x i32> poison, <32 x i32> zeroinitializer
  br label %tally
tally:
  %k = phi i64 [0, %pick], [%nextK, %tally]
  %before = phi i32 [0, %pick], [%rank, %tally]
  %chunkAt = getelementptr inbounds i32, ptr %keys, i64 %k
  %chunk = load <32 x i32>, ptr %chunkAt, align 64
  %below = icmp slt <32 x i32> %chunk, %owns
  %mask = bitcast <32 x i1> %below to i32
  %more = call i32 @llvm.ctpop.i32(i32 %mask)
  %rank = add i32 %before, %more
  %nextK = add i64 %k, 32
  %tallied = icmp uge i64 %nextK, %count
  br i1 %tallied, label %put, label %tally, !llvm.loop !3
put:
  %value = lshr i32 %own, 8
  %stored = zext i32 %value to i64
  %rankAt = getelementptr inbounds i64, ptr %words, i32 %rank
  store i64 %stored, ptr %rankAt
  %nextJ = add i64 %j, 1
  %placed = icmp eq i64 %nextJ, %count
  br i1 %placed, label %done, label %pick
done:
  ret void
}}

define internal i32 @order(ptr %first, ptr %second) nounwind {{
  %a = load i64, ptr %first
  %b = load i64, ptr %second
  %sign = call i32 @llvm.scmp.i32.i64(i64 %a, i64 %b)
  ret i32 %sign
}}

define internal fastcc void @copy_lanes(ptr %target, ptr %source, i64 %count) alwaysinline nounwind {{
entry:
  br label %copy
copy:
  %start = phi i64 [0, %entry], [%end, %copy]
  %from = getelementptr i64, ptr %source, i64 %start
  %to = getelementptr i64, ptr %target, i64 %start
  %words = load <{LANES} x i64>, ptr %from, align 8
  store <{LANES} x i64> %words, ptr %to, align 8
  %end = add i64 %start, {LANES}
  %more = icmp slt i64 %end, %count
  br i1 %more, label %copy, label %done, !llvm.loop !3
done:
  ret void
}}

; Go through the slots of a `LookupTable` for the key in its header, and have CPython add it if need be.
define internal fastcc i64 @search(ptr %table, i64 %first, i64 %width, i64 %stride) noinline nounwind {{
entry:
  %header = load {{ptr, i64, ptr, i64}}, ptr %table
  %slots = extractvalue {{ptr, i64, ptr, i64}} %header, 0
  %mask = extractvalue {{ptr, i64, ptr, i64}} %header, 1
  %wanted = getelementptr inbounds i64, ptr %table, i64 3
  br label %probe
probe:
  %turn = phi i64 [%first, %entry], [%next, %other]
  %start = and i64 %turn, %mask
  %slot = getelementptr inbounds i64, ptr %slots, i64 %start
  br label %compare
compare:
  %left = phi i64 [%width, %probe], [%fewer, %same]
  %keyAt = getelementptr inbounds i64, ptr %slot, i64 %left
  %key = load i64, ptr %keyAt
  %wantedAt = getelementptr inbounds i64, ptr %wanted, i64 %left
  %word = load i64, ptr %wantedAt
  %equal = icmp eq i64 %key, %word
  br i1 %equal, label %same, label %other
same:
  %fewer = sub i64 %left, 1
  %done = icmp eq i64 %fewer, 0
  br i1 %done, label %hit, label %compare, !llvm.loop !3
other:
  %next = add i64 %start, %stride
  %empty = icmp eq i64 %key, {MISSING}
  br i1 %empty, label %miss, label %probe
hit:
  %answer = load i64, ptr %slot
  ret i64 %answer
miss:
  %open = extractvalue {{ptr, i64, ptr, i64}} %header, 3
  %closed = icmp eq i64 %open, 0
  br i1 %closed, label %none, label %ask
none:
  ret i64 {MISSING}
ask:
  %fill = extractvalue {{ptr, i64, ptr, i64}} %header, 2
  %filled = call i64 %fill() cold
  ret i64 %filled
}}

define i64 @attempt({_STEP}) noinline nounwind {{
  store i64 {_FUEL}, ptr @fuel, !tbaa !{MACHINE}
  store i64 0, ptr @fence, !tbaa !{MACHINE}
  store i64 0, ptr @reason
  %result = call fastcc {{i1}} @f0({_STEP.replace("%context", "0")})
  %ok = extractvalue {{i1}} %result, 0
  %reason = load i64, ptr @reason
  %code = select i1 %ok, i64 {ANSWERED}, i64 %reason
  ret i64 %code
}}

define i64 @step({_STEP}) nounwind {{
  %word = load volatile i64, ptr @retired
  %live = icmp eq i64 %word, 0
  br i1 %live, label %native, label %python, !prof !0
native:
  %code = call i64 @attempt({_STEP})
  %ok = icmp eq i64 %code, {ANSWERED}
  br i1 %ok, label %done, label %python, !prof !0
done:
  ret i64 0
python:
  %status = tail call i64 @fallback({_STEP})
  ret i64 %status
}}

declare void @qsort(ptr, i64, i64, ptr)
declare double @sqrt(double)
declare double @pow(double, double)
!0 = !{{!"branch_weights", i32 2000, i32 1}}
!1 = !{{!"branch_weights", i32 1, i32 2000}}
!2 = !{{!"memory"}}
!3 = distinct !{{!3, !4}}
!4 = !{{!"llvm.loop.unroll.disable"}}
""" + "".join(f'!{n} = !{{!1{n}, !1{n}, i64 0}}\n!1{n} = !{{!"region {n}", !2, i64 0}}\n' for n in REGIONS)
