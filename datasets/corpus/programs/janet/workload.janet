(defn fib [n] (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(print (fib 22))

(def words (seq [i :range [0 20000]] (string/format "w%d-%s" (% (* i 7919) 1009) (string/repeat "ab" (% i 5)))))
(def counts (frequencies words))
(print (length (sorted-by |(get counts $) (keys counts))))

(def text (string/join words " "))
(def grammar (peg/compile ~(any (+ (* "w" (number :d+) "-" (<- (any "ab"))) 1))))
(print (length (peg/match grammar text)) (length (string/replace-all "abab" "c" text)))

(def records (map (fn [word] {:name word :parts (tuple ;(string/split "-" word)) :size (length word)}) words))
(print (length (unmarshal (marshal records))) (length (distinct records)))
(print (length (parse (string/format "%j" (tuple/slice records 0 3000)))))

(def squares (coro (for i 0 30000 (yield (* i i)))))
(print (sum (seq [square :in squares :when (odd? square)] (math/sqrt square))))
(for i 0 300 (eval ~(do (defn step [x] (match x [a b] (+ a b ,i) _ (when-let [y x] y))) (step [1 2]))))
