(ns metabase.driver.sql-jdbc.execute
  "Stands in for Metabase's namespace of this name. As there, only a download from :postgres itself loses autocommit."
  (:require [metabase.driver :as driver])
  (:import
   (java.sql Connection ResultSet)
   (java.util.concurrent ForkJoinPool)))

(defmulti do-with-connection-with-options
  (fn [driver _database _options _f] driver)
  :hierarchy #'driver/hierarchy)

(defmethod do-with-connection-with-options :default
  [driver {:keys [^Connection connection]} {:keys [download?]} f]
  (let [streams? (and download? (= driver :postgres))]
    (.setTransactionIsolation connection Connection/TRANSACTION_READ_UNCOMMITTED)
    (with-open [statement (.createStatement connection)]
      (.execute statement "SET SESSION TIMEZONE TO 'Europe/Zurich';"))
    (doto connection
      (.setReadOnly (not streams?))
      (.setAutoCommit (not streams?))
      (.setNetworkTimeout (ForkJoinPool/commonPool) 600000)
      (.setHoldability ResultSet/CLOSE_CURSORS_AT_COMMIT))
    (try
      (f connection)
      (finally
        ;; The pool does this to a connection that comes back.
        (when streams?
          (doto connection .rollback (.setAutoCommit true)))))))
