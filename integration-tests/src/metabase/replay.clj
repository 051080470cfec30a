(ns replay
  "Loads the plugin and sends queries in the order of calls that Metabase's source has, printing a line for each."
  (:require
   [clojure.string :as str]
   [clojure.walk :as walk]
   [metabase.driver :as driver]
   [metabase.driver.sql-jdbc.connection :as connection]
   [metabase.driver.sql-jdbc.execute :as execute])
  (:import
   (clojure.lang DynamicClassLoader)
   (java.io File)
   (java.sql Connection Driver DriverManager ResultSet SQLException Statement)
   (java.util Map Properties)
   (java.util.jar JarFile)
   (org.yaml.snakeyaml Yaml)))

;;; Plugins join a loader below the application's, which has Clojure and the PostgreSQL driver.

(def plugins (DynamicClassLoader. (ClassLoader/getSystemClassLoader)))

(defn- add-jar! [^String path]
  (.addURL ^DynamicClassLoader plugins (.toURL (.toURI (File. path)))))

(defn- manifest [^String path]
  (with-open [jar (JarFile. path)]
    (walk/prewalk #(cond (instance? Map %)            (update-keys (into {} %) keyword)
                         (instance? java.util.List %) (if (map-entry? %) % (vec %))
                         :else                        %)
                  (.load (Yaml.) (slurp (.getInputStream jar (.getEntry jar "metabase-plugin.yaml")))))))

(defn- register-behind-a-proxy! [class-name]
  (let [^Driver real (.newInstance (Class/forName class-name true plugins))]
    (DriverManager/registerDriver (reify Driver
                                    (acceptsURL [_ url] (.acceptsURL real url))
                                    (connect [_ url info] (.connect real url info))))
    (run! #(DriverManager/deregisterDriver %)
          (filter #(instance? (class real) %) (enumeration-seq (DriverManager/getDrivers))))))

(defn- load-plugin! [{:keys [dependencies init] {:keys [lazy-load]} :driver} path]
  (run! #(Class/forName (:class %) false plugins) dependencies)
  (assert (false? lazy-load) "Until a lazy driver is used, its form is the manifest's.")
  (add-jar! path)
  (doseq [step init]
    (case (:step step)
      "load-namespace"       (with-bindings {Compiler/LOADER plugins} (require (symbol (:namespace step))))
      "register-jdbc-driver" (register-behind-a-proxy! (:class step)))))

;;; Queries

(defn- connect ^Connection [{:keys [subprotocol subname] :as spec}]
  (let [url        (str "jdbc:" subprotocol ":" subname)
        properties (Properties.)]
    (doseq [[k v] (dissoc spec :classname :subprotocol :subname)]
      (.setProperty properties (name k) (str v)))
    (.connect (DriverManager/getDriver url) url properties)))

(defn- read-all [^ResultSet rows]
  (let [metadata (.getMetaData rows)
        columns  (range 1 (inc (.getColumnCount metadata)))]
    (loop [table [(mapv #(str (.getColumnLabel metadata %) " " (.getColumnTypeName metadata %)) columns)]]
      (if (.next rows)
        (recur (conj table (mapv #(.getObject rows (int %)) columns)))
        table))))

(defn- count-all
  "Counts the rows that arrive before the end or a failure. Only a result that streams has any before its failure."
  [^ResultSet rows]
  (loop [n 0]
    (let [more (try (.next rows) (catch SQLException e (.getSQLState e)))]
      (if (true? more) (recur (inc n)) [n (or more "end")]))))

(def ^:dynamic *download?* false)

(defn- run [^Statement statement execute]
  (with-open [statement statement]
    (.setFetchDirection statement ResultSet/FETCH_FORWARD)
    (when (zero? (.getFetchSize statement))
      (.setFetchSize statement 500))
    (.setMaxRows statement (if *download?* 1048575 3))
    (with-open [^ResultSet rows (execute)]
      (try
        (if *download?* (count-all rows) (read-all rows))
        (finally (.cancel statement))))))

(defn- query [^Connection connection text parameters]
  (let [sql         (str "-- Metabase:: userID: 1 queryType: native queryHash: 0a1b\n" text)
        type        ResultSet/TYPE_FORWARD_ONLY
        concurrency ResultSet/CONCUR_READ_ONLY
        holdability ResultSet/CLOSE_CURSORS_AT_COMMIT]
    (if parameters
      (let [statement (.prepareStatement connection sql type concurrency holdability)]
        (assert (= (count parameters) (.getParameterCount (.getParameterMetaData statement))))
        (dorun (map-indexed #(.setObject statement (inc %1) %2) parameters))
        (run statement #(.executeQuery statement)))
      (let [statement (.createStatement connection type concurrency holdability)]
        (run statement #(when (.execute statement sql) (.getResultSet statement)))))))

(defn- show [label connection text & parameters]
  (println (str label ":")
           (execute/do-with-connection-with-options
            :nlsql-postgres {:connection connection} {:download? *download?*}
            #(try (query % text parameters) (catch SQLException e (.getSQLState e))))))

(defn -main [driver-jar plugin-jar & form]
  (.setContextClassLoader (Thread/currentThread) plugins)
  (add-jar! driver-jar)
  (let [info    (manifest plugin-jar)
        _       (load-plugin! info plugin-jar)
        details (-> (into {"nlsql-api-key" nil} (map #(str/split % #"=" 2)) form) (update-keys keyword))
        driver  (keyword (-> info :driver :name))
        spec    #(connection/connection-details->spec driver %)
        fields  (driver/connection-properties driver)
        traced  (spec (assoc details :additional-options "nlsql.trace.url=http%3A%2F%2Flocalhost%3A1"))]
    (println (str (driver/display-name driver) ":") (map :name fields))
    (println "masked:" (map :name (filter #(= (:type %) :password) fields)))
    (println "hosts:" (filterv #(get traced (keyword %)) (driver/host-carrying-parameters driver)) (:nlsql.trace.url traced))
    (println "privileges:" (driver/database-supports? driver :table-privileges nil))
    (println "properties:" (sort (map name (keys (spec details)))))
    (with-open [connection (connect (spec details))]
      (show "question" connection "ASK 'towns by size';")
      (show "variable" connection "ASK 'towns by ' || ?" "size")
      (show "saved" connection (str "SELECT \"source\".\"name\" AS \"name\" FROM (ASK 'towns by size') AS \"source\""
                                    " WHERE \"source\".\"people\" < ? ORDER BY 1 LIMIT 2000") 300)
      (show "reference" connection "WITH t AS (ASK 'towns by size') SELECT sum(people) AS total FROM t")
      (show "sql" connection "SELECT sql FROM (EXPLAIN ASK 'towns by size') e")
      (show "write" connection "ASK 'drop the small ones'")
      (binding [*download?* true]
        (show "download" connection "SELECT 1 / (1200 - i) FROM generate_series(1, 1200) i")
        (show "question's download" connection "ASK 'every number'"))
      (show "card" connection "ASK 'the top ' || 1 || ' towns by size among ' ||\n?, ? -- NULL" "Bex" "Dax")
      (show "card with no filter" connection "ASK 'the top ' || 2 || ' towns by size among ' ||\n NULL")
      (show "refresh" connection "NLSQL REFRESH"))
    (with-open [connection (connect (spec (assoc details :additional-options "nlsql.columns=source")))]
      (show "columns on" connection "ASK 'towns by size' LIMIT 1"))))
